/** Opens a file as a table: picks its reader, and finds its header and columns. */

import { delimitedGrid, detectDialect } from './delimited.js'
import { isArchive, textFormat } from './format.js'
import { fold, guessHeader, hasColumns, headerWith, isUsualHeading, listNames, placeOf } from './header.js'
import { jsonGrid } from './jsonl.js'
import { type ByteSource, type Grid, isBlank, sampleOf, Unreadable } from './source.js'
import { openText, readLines, type Text } from './text.js'
import type { Format, Rows, Table, TableOptions } from './types.js'
import { CARD_COLUMNS, cardGrid } from './vcard.js'

/** How many records of JSON Lines are searched for a column before it is called missing. */
const SAMPLE_RECORDS = 10_000

interface Reader {
  format: Format
  grid: Grid
  /** Present if the format names its columns itself. */
  header?: string[]
  /** Whether such a file has no header, as a rule. */
  isList?: boolean
}

export async function openTable(source: ByteSource, options: TableOptions): Promise<Table> {
  const [notes, { columns = [], headerLine }] = [new Set<string>(), options]
  const reader = await openReader(source, options, notes)
  const { format, grid } = reader
  if (options.sheet !== undefined && format !== 'xlsx')
    throw new Unreadable('It is not a workbook, so it has no sheets.')
  const table = (header: string[] | undefined, places: number[], rows: Grid): Table => ({
    format,
    header,
    places,
    notes,
    [Symbol.asyncIterator]: rows,
  })
  const sample = await sampleOf(grid, format === 'jsonl' ? SAMPLE_RECORDS : undefined)
  const placesIn = (header: string[]): number[] => columns.map((column) => placeOf(header, column))
  if (sample.cells.length === 0) {
    return table(columns.length > 0 && headerLine !== false ? [...columns] : undefined, [...columns.keys()], grid)
  }
  if (reader.header) return table(reader.header, placesIn(reader.header), grid)
  if (headerLine === false) return table(undefined, columns.map(numberedPlace), grid)

  const index = headerIndex(sample, options, reader.isList === true)
  const [header, line] = [sample.cells[index], sample.lines[index] as number]
  if (!header && isUsualHeading(sample.cells[0]?.[0] ?? ''))
    notes.add(`Line ${sample.lines[0]} looks like a heading, but was taken as an item.`)
  if (!header) return table(undefined, [], grid)
  if (headerLine === undefined && (index > 0 || columns.length === 0))
    notes.add(`Line ${line} was taken as the header.`)
  return table(header, placesIn(header), below(grid, header, line))
}

function headerIndex(sample: Rows, { columns = [], headerLine }: TableOptions, isList: boolean): number {
  if (!headerLine) return columns.length > 0 ? headerWith(sample, columns) : guessHeader(sample, isList)
  const index = sample.lines.indexOf(headerLine)
  if (index < 0) throw new Unreadable(`Line ${headerLine} is blank or too far down, so it cannot be the header.`)
  return index
}

function numberedPlace(column: string): number {
  if (/^[1-9]\d{0,4}$/.test(column.trim())) return Number(column) - 1
  throw new Unreadable(`With no header, columns are numbered from 1, and '${column}' is not a number.`)
}

/** Files that were joined end to end repeat their header. */
function below(grid: Grid, header: string[], line: number): Grid {
  const [names, last] = [header.map(fold), header.findLastIndex((name) => !isBlank(name))]
  const isRepeat = (row: string[]): boolean =>
    row[last]?.endsWith(header[last] as string) === true &&
    names.every((name, place) => fold(row[place] ?? '') === name)
  return async function* () {
    for await (const rows of grid())
      yield only(rows, (row, index) => (rows.lines[index] as number) > line && !isRepeat(row))
  }
}

function only(rows: Rows, isKept: (row: string[], index: number) => boolean): Rows {
  if (rows.cells.every(isKept)) return rows
  const kept = rows.cells.map(isKept)
  const pick = <T>(list: T[]): T[] => list.filter((_, index) => kept[index])
  return { cells: pick(rows.cells), lines: pick(rows.lines), ...(rows.kinds && { kinds: pick(rows.kinds) }) }
}

async function openReader(source: ByteSource, options: TableOptions, notes: Set<string>): Promise<Reader> {
  const { delimiter, encoding } = options
  const columns = options.headerLine === false ? [] : (options.columns ?? [])
  if (delimiter !== undefined && !/^[^"\r\n\p{Surrogate}]$/u.test(delimiter.length === 1 ? delimiter : '')) {
    throw new Unreadable('The delimiter must be one character, and not a quotation mark or a line end.')
  }
  const isWorkbook = options.format === 'xlsx' || isArchive(await source.read(0, 8))
  if (delimiter !== undefined && (isWorkbook || (options.format ?? 'csv') !== 'csv'))
    throw new Unreadable('A delimiter applies only to the csv format.')
  if (isWorkbook) {
    return { format: 'xlsx', grid: await chooseSheet(source, columns, options.sheet, notes) }
  }
  const text = await openText(source, encoding, notes)
  const start = await startOf(text)
  const format = options.format ?? (delimiter === undefined ? textFormat(source.name, start) : 'csv')
  if (format === 'vcard') return { format, grid: cardGrid(text, columns), header: CARD_COLUMNS }
  if (format === 'jsonl') {
    const header: string[] = []
    return { format, grid: jsonGrid(text, header), header }
  }
  const dialect = detectDialect(start, columns)
  if (format === 'lines' || !(format || dialect.isTabular || options.columns?.length)) {
    const grid: Grid = async function* () {
      for await (const rows of readLines(text)) yield only(rows, ([line = '']) => !isBlank(line))
    }
    return { format: 'lines', grid, isList: true }
  }
  return { format: 'csv', grid: delimitedGrid(text, delimiter ?? dialect.delimiter), isList: !format }
}

/** Two pieces, since a short file's last line end comes as a piece of its own. */
async function startOf(text: Text): Promise<string> {
  const pieces: string[] = []
  for await (const piece of text()) if (pieces.push(piece) === 2 || piece.length > 1 << 15) break
  return pieces.join('')
}

/** The sheet that is named, or else the only one that has the columns. */
async function chooseSheet(
  source: ByteSource,
  columns: readonly string[],
  name: string | undefined,
  notes: Set<string>,
): Promise<Grid> {
  const sheets = await (await import('./xlsx/workbook.js')).openWorkbook(source)
  const namesOf = (list: typeof sheets): string => listNames(list.map((sheet) => sheet.name))
  if (name !== undefined) {
    const named = sheets.find((sheet) => fold(sheet.name) === fold(name))
    if (!named) throw new Unreadable(`There is no sheet '${name}'. The sheets are ${namesOf(sheets)}.`)
    return named.grid
  }
  const [used, fitting] = [[] as typeof sheets, [] as typeof sheets]
  for (const sheet of sheets.filter(({ isHidden }) => !isHidden)) {
    const { cells } = await sampleOf(sheet.grid)
    if (cells.length > 0) used.push(sheet)
    if (cells.some((row) => hasColumns(row, columns))) fitting.push(sheet)
  }
  if (fitting.length > 1) throw new Unreadable(`The rows could be on any of the sheets ${namesOf(fitting)}.`, 'sheet')
  const chosen = fitting[0] ?? used[0] ?? sheets[0]
  if (!chosen) throw new Unreadable('The workbook has no sheet.')
  if (used.length > 1) notes.add(`The sheet '${chosen.name}' was read.`)
  return chosen.grid
}
