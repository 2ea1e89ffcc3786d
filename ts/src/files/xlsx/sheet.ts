/** The rows of one sheet. */

import { type Grid, isBlank, MAX_COLUMNS, MAX_ROW, tooLong, tooWide } from '../source.js'
import type { Rows } from '../types.js'
import { type Archive, damaged, type Visitor } from './archive.js'
import { numberText, type Style } from './numbers.js'
import { TextCollector } from './strings.js'

/** What a workbook's sheets share. */
export interface Book {
  archive: Archive
  strings: string[]
  styles: Style[]
  epoch: number
  /** Whether it asks to be calculated on opening. Programs that cannot calculate then store 0 for each formula. */
  isStale: boolean
}

type Kinds = Required<Rows>['kinds'][number]

/** The place of a cell such as `AB12`. */
function placeOf(reference: string): number {
  let column = 0
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = 26 * column + (reference.charCodeAt(at) & 31)
  return column - 1
}

function rowCollector(
  { strings, styles, epoch, isStale }: Book,
  add: (row: string[], kinds: Kinds, line: number) => void,
): Visitor {
  const content = new TextCollector()
  let [row, kinds, line, length] = [[] as string[], [] as Kinds, 0, 0]
  let [place, type, style, isUncalculated]: [number, string, Style, boolean] = [-1, 'n', undefined, false]

  function cellText(stored: string): string {
    if (stored === '') return ''
    if (type === 'b') return stored === '1' ? 'TRUE' : 'FALSE'
    if (type === 'd') return stored.replace(/T00:00:00(?:\.0+)?Z?$/, '').replace('T', ' ')
    if (type !== 's' && type !== 'n') return stored
    const text =
      type === 's'
        ? strings[Number(stored)]
        : Number.isFinite(Number(stored))
          ? numberText(stored, style, epoch)
          : undefined
    if (text === undefined) throw damaged()
    if (type === 'n' && style === undefined) kinds[place] = 'number'
    return text
  }

  return {
    open(name, attribute) {
      content.open(name)
      if (name === 'c') {
        const reference = attribute('r')
        place = reference ? placeOf(reference) : place + 1
        if (place >= MAX_COLUMNS) throw tooWide(line)
        ;[type, style, isUncalculated] = [attribute('t') ?? 'n', styles[Number(attribute('s') ?? 0)], false]
      } else if (name === 'f') {
        isUncalculated = type === 'n'
      } else if (name === 'row') {
        ;[row, kinds, line, place, length] = [[], [], Number(attribute('r') ?? line + 1), -1, 0]
      }
    },
    text: (text) => content.text(text),
    close(name) {
      content.close(name)
      if (name === 'c') {
        const stored = content.take()
        const text = isStale && isUncalculated && stored === '0' ? '' : cellText(stored)
        length += text.length
        if (length > MAX_ROW) throw tooLong(line)
        if (text !== '') row[place] = text
        else if (isUncalculated) kinds[place] = 'formula'
      } else if (name === 'row' && (kinds.length > 0 || !row.every(isBlank))) {
        add(
          Array.from(row, (cell) => cell ?? ''),
          kinds,
          line,
        )
      }
    },
  }
}

export function sheetGrid(book: Book, path: string): Grid {
  return async function* () {
    const rows: Required<Rows> = { cells: [], lines: [], kinds: [] }
    const visitor = rowCollector(book, (row, kinds, line) => {
      rows.cells.push(row)
      rows.kinds.push(kinds)
      rows.lines.push(line)
    })
    for await (const _ of book.archive.walk(path, visitor)) {
      yield { cells: rows.cells.splice(0), lines: rows.lines.splice(0), kinds: rows.kinds.splice(0) }
    }
  }
}
