/** A result as CSV, in UTF-8 with commas, whatever the input was. */

import Papa from 'papaparse'
import { Mark } from '../../session/results.js'
import type { Item } from '../../types.js'
import type { InputFile } from '../input/file.js'
import { splitCells } from '../input/keys.js'
import type { Outcome } from '../outcome.js'
import { visibleLines } from '../terminal.js'
import { inBatches, markedRows, toHex } from './rows.js'

/** A sign that starts a formula: in a cell, or in what becomes one where the delimiter is a semicolon or a tab. */
const FORMULA = /(^|[;\t\r\n])(?=[\s"\u200b\ufeff]{0,64}[=+\-@\uff1d\uff0b\uff0d\uff20]|\s{65})/g
const NUMBER = /^[-+]?\d+(?:[.,]\d+)*$/

/** Text of the peer's, which neither a spreadsheet nor a terminal will act on. A plain number is harmless. */
export function neutralised(cell: string): string {
  return NUMBER.test(cell) ? cell : visibleLines(cell).replace(FORMULA, "$1'")
}

const mayNeedQuotes = (cell: string): boolean => /[",\r\n\ufeff]|^ | $/.test(cell)

function csvText(rows: string[][]): string {
  let text = ''
  for (const row of rows) text += `${row.some(mayNeedQuotes) ? Papa.unparse([row]) : row.join(',')}\n`
  return text
}

/** A list has no quotes, so a line end would pass for two items, and a spreadsheet starts a cell at each comma. */
const oneLine = (item: string): string => item.replaceAll('\n', '\\u000a').replaceAll('\r', '\\u000d')

const listText = (rows: string[][]): string => rows.map(([line]) => `${line}\n`).join('')

const fitted = (row: readonly string[], width: number): string[] =>
  Array.from({ length: width }, (_, place) => row[place] ?? '')

export async function* asCsv(file: InputFile, outcome: Outcome, isRaw: boolean): AsyncGenerator<string> {
  const { marks, found, others, ids, shares, sums, size, reached } = outcome
  const { header, format } = file.table
  const width = Math.max(file.width, header?.length ?? 0)
  const safe = (cells: string[]): string[] => (isRaw ? cells : cells.map(neutralised))
  const text = format === 'lines' ? listText : csvText
  const heading = (names: readonly string[]): string => csvText(header ? [[...names]] : [])

  if (ids) {
    yield heading(['hushset_id', ...(header ?? [])])
    for await (const { cells, first } of file.again())
      yield csvText(cells.map((row, index) => [ids[first + index] ?? '', ...fitted(row, width)]))
  } else if (shares) {
    yield 'share\n'
    for (const batch of inBatches(shares)) yield csvText(batch.map((share) => [toHex(share)]))
  } else if (marks && others) {
    if (header) yield text([file.namesAt(file.keyPlaces)])
    for await (const rows of markedRows(file, marks, Mark.first, (row) =>
      file.keyPlaces.map((place) => row[place] ?? ''),
    ))
      yield text(rows)
    const shown = (cell: string): string[] =>
      format === 'lines' ? [safe(oneLine(cell).split(',')).join(',')] : safe([cell])
    for (const batch of inBatches(others))
      yield text(batch.map((item) => splitCells(item, file.keyPlaces.length).flatMap(shown)))
  } else if (marks && found) {
    const joined = (row: string[], position: number): string[] => [
      ...fitted(row, width),
      ...safe(splitCells(found.at.get(position) as Item, found.names.length)),
    ]
    yield heading([...fitted(header ?? [], width), ...safe(found.names)])
    for await (const rows of markedRows(file, marks, Mark.repeat, joined)) yield csvText(rows)
  } else if (marks) {
    const isText = format === 'csv' || format === 'lines'
    if (header) yield text([[...header]])
    for await (const rows of markedRows(file, marks, Mark.repeat, (row) => (isText ? row : fitted(row, width))))
      yield text(rows)
  } else {
    const names = [...(size === undefined ? [] : ['size']), ...(sums ? safe(sums.names ?? ['sum']) : [])]
    const values = [size, ...(sums?.amounts ?? []), reached].filter((value) => value !== undefined).map(String)
    yield csvText(values.length > 1 ? [names, values] : values.map((value) => [value]))
  }
}
