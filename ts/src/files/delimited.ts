/** CSV and its kin, whichever delimiter and line ends they were saved with. */

import Papa from 'papaparse'
import { hasColumns } from './header.js'
import {
  commonest,
  type Grid,
  isBlank,
  MAX_COLUMNS,
  MAX_ROW,
  occurrences,
  tooLong,
  tooWide,
  Unreadable,
} from './source.js'
import type { Text } from './text.js'

/** Of those that fit equally well, the first is taken: text is likeliest to hold the last. */
const DELIMITERS = ['\t', ';', '|', ',']
/** Stands in where a file has one column, since the reader refuses text that holds it. */
const NO_DELIMITER = '\0'
/** Excel's way to state it, on a line of its own. */
const STATED = /^"?sep=(.)"?(?=[\r\n])/i
const SAMPLE_ROWS = 200

interface Parsed {
  rows: string[][]
  /** The number of the first row with a misplaced quote. */
  faulty: number | undefined
  /** Whether some cell may span lines. */
  mayWrap: boolean
  /** What follows the last line end that is outside quotes. */
  rest: string
}

function hasLoneReturn(text: string): boolean {
  for (let at = text.indexOf('\r'); at >= 0; at = text.indexOf('\r', at + 1))
    if (text.charCodeAt(at + 1) !== 10) return true
  return false
}

/** Papa Parse knows one line end, and takes a quote that follows a space for text. Such text is tidied for it. */
function parserFor(delimiter: string): (text: string) => Parsed {
  const cellStart = `(?<=^|[\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}\\r\\n])`
  const paddedQuote = new RegExp(`${cellStart} +"`)
  const quotedOrEnd = new RegExp(`${cellStart} *("[^"]*(?:""[^"]*)*"?)|\\r\\n?`, 'g')
  return (text) => {
    const [hasQuote, hasReturn] = [text.includes('"'), text.includes('\r')]
    const isUntidy = hasLoneReturn(text) || (hasQuote && text.includes(' "') && paddedQuote.test(text))
    const input = !isUntidy
      ? text
      : hasQuote
        ? text.replace(quotedOrEnd, (_, quoted?: string) => quoted ?? '\n')
        : text.replace(/\r\n?/g, '\n')
    const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false })
    const { data: rows, errors, meta }: Papa.ParseResult<string[]> = parser.parse(input, 0, true)
    // With no lone carriage return in the text, one that ends a row is part of its line end.
    if (hasReturn && !isUntidy)
      for (const row of rows) if (row.at(-1)?.endsWith('\r')) row.push(row.pop()?.slice(0, -1) as string)
    const mayWrap = hasQuote && (isUntidy || occurrences(input, '\n') > rows.length)
    return { rows, faulty: errors[0]?.row, mayWrap, rest: input.slice(meta.cursor) }
  }
}

function badQuote(line: number): Unreadable {
  const advice = 'Quote the whole cell, and double each quotation mark inside it.'
  return new Unreadable(`A quotation mark in the row on line ${line} has no partner. ${advice}`)
}

function lineEndsIn(row: string[]): number {
  return row.reduce((sum, cell) => sum + (occurrences(cell, '\n') || occurrences(cell, '\r')), 0)
}

export function delimitedGrid(text: Text, delimiter: string): Grid {
  const parse = parserFor(delimiter)
  return async function* () {
    let [rest, line] = ['', 1]
    for await (const piece of text()) {
      const input = line === 1 ? (rest + piece).replace(STATED, '') : rest + piece
      const parsed = parse(input)
      const { rows, faulty, mayWrap } = parsed
      const [cells, lines] = [[] as string[][], [] as number[]]
      if (input.length > MAX_ROW && (rows[0]?.join(',').length ?? Infinity) > MAX_ROW) {
        throw tooLong(line, input.includes('"') ? ' A quotation mark there may have no partner.' : '')
      }
      for (let index = 0; index < rows.length; index++) {
        const row = rows[index] as string[]
        if (index === faulty) throw badQuote(line)
        if (row.length > MAX_COLUMNS) throw tooWide(line)
        if (!row.every(isBlank)) {
          cells.push(row)
          lines.push(line)
        }
        line += mayWrap ? 1 + lineEndsIn(row) : 1
      }
      rest = parsed.rest
      yield { cells, lines }
    }
    if (rest !== '') throw badQuote(line)
  }
}

export interface Dialect {
  delimiter: string
  /** Whether it cuts most rows into one number of cells, or they are quoted. */
  isTabular: boolean
}

/** Judges by the file's start: first where the `columns` are found, then where the rows agree on a width. */
export function detectDialect(start: string, columns: readonly string[]): Dialect {
  const stated = start.match(STATED)?.[1]
  if (stated) return { delimiter: stated, isTabular: true }
  const fits = DELIMITERS.map((delimiter) => {
    const rows = parserFor(delimiter)(start)
      .rows.filter((row) => !row.every(isBlank))
      .slice(0, SAMPLE_ROWS)
    const widths = rows.map((row) => row.length)
    const width = commonest(widths.filter((other) => other > 1))
    const agreeing = widths.filter((other) => other === width).length
    const headerWidth = Math.max(0, ...rows.filter((row) => hasColumns(row, columns)).map((row) => row.length))
    const hasHeader = columns.length > 0 && headerWidth > 1
    return { delimiter, hasHeader, agreeing, isTabular: hasHeader || 2 * agreeing > rows.length }
  })
  const [best] = fits.sort((a, b) => Number(b.hasHeader) - Number(a.hasHeader) || b.agreeing - a.agreeing)
  const lines = start.split(/[\r\n]+/, SAMPLE_ROWS).filter((line) => !isBlank(line))
  // In a list of names, a comma has a space after it and is missing from some line.
  const isProse = !/,(?! )/.test(start) && lines.some((line) => !line.includes(','))
  if (best?.hasHeader || (best?.isTabular && !(best.delimiter === ',' && isProse))) return best
  const isQuoted = 2 * lines.filter((line) => /^ *".*" *$/.test(line)).length > lines.length
  return { delimiter: isProse ? NO_DELIMITER : best?.agreeing ? best.delimiter : ',', isTabular: isQuoted }
}
