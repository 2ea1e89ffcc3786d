/** CSV as rows of cells, whichever delimiter it was saved with. */

import { CsvError, type Options, parse } from 'csv-parse/browser/esm/sync'
import { UnreadableFile } from './text.js'

const DELIMITERS = [',', ';', '\t', '|']
const SAMPLE_ROWS = 50
const LENIENT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  skip_empty_lines: true,
  trim: true,
}

function parseRows(text: string, options: Options): string[][] {
  try {
    return parse(text, { ...LENIENT, ...options })
  } catch (error) {
    // A quote inside a bare cell is harmless. One that opens a cell and is not closed would swallow rows.
    if (!(error instanceof CsvError) || error.code !== 'INVALID_OPENING_QUOTE') throw error
    return parse(text, { ...LENIENT, ...options, relax_quotes: true })
  }
}

/** How many of the first rows this delimiter cuts to one width. The width breaks ties. */
function agreement(text: string, delimiter: string): number {
  try {
    const widths = parseRows(text, { delimiter, to: SAMPLE_ROWS }).map((row) => row.length)
    const scoreOf = (width: number): number => widths.filter((other) => other === width).length + 1 - 1 / width
    return Math.max(0, ...widths.filter((width) => width > 1).map(scoreOf))
  } catch {
    return 0
  }
}

function detectDelimiter(text: string): string {
  const scores = DELIMITERS.map((delimiter) => agreement(text, delimiter))
  return DELIMITERS[scores.indexOf(Math.max(...scores))] as string
}

/** Cells are trimmed, and rows may differ in length. Excel's opening `sep=;` line is obeyed. */
export function readCsv(text: string): string[][] {
  const stated = text.match(/^"?sep=(.)"?[\r\n]/i)?.[1]
  try {
    return parseRows(text, { delimiter: stated ?? detectDelimiter(text), from_line: stated ? 2 : 1 })
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause
    throw new UnreadableFile(`A quotation mark at or before line ${cause.lines} has no partner.`, { cause })
  }
}
