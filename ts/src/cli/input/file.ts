/** One party's file: its table, and each row's key and values. A position counts the rows below the header from 0. */

import { HushsetError, invalid } from '../../errors.js'
import { listNames, looksLikeData, usualWidth } from '../../files/header.js'
import { isBlank, sampleOf, Unreadable } from '../../files/source.js'
import { openTable } from '../../files/table.js'
import type { Rows, Table, TableOptions } from '../../files/types.js'
import type { Normalizer } from '../../types.js'
import { inFile } from '../exit.js'
import { type Flags, pick, refuseFlags } from '../flags.js'
import { count, inform, showProgress, warn } from '../terminal.js'
import { keyOf, normalizersFor, unwrapped } from './keys.js'
import { type FileSource, nameOf, openSource } from './source.js'
import { Survey } from './survey.js'

/** The longest cell of a key or a value, in UTF-16 units. */
const MAX_FIELD = 1 << 16

export interface Keyed extends Rows {
  /** Empty where the row is skipped. */
  keys: string[]
}

const firstRows = (table: Table): Promise<Rows> =>
  sampleOf(async function* () {
    yield* table
  })

/** Where the only column is, when none is named. */
async function onlyColumn(table: Table): Promise<number> {
  const sample = await firstRows(table)
  const first = table.header ?? sample.cells[0] ?? []
  const used = first.flatMap((cell, place) => (isBlank(cell) ? [] : [place]))
  if (used.length <= 1 && (table.header || usualWidth(sample) <= 1)) return used[0] ?? 0
  const columns = table.header ? `The columns are ${listNames(table.header)}.` : 'They are numbered from 1.'
  const orElse = table.format === 'csv' ? ' If each whole line is one item, pass --format lines.' : ''
  throw invalid(`It has several columns, so say which to match on with --key. ${columns}${orElse}`)
}

/** `mayBeList` lets a bare list stand for the one column of `--key`, which was perhaps meant for the other file. */
async function findTable(
  source: FileSource,
  flags: Flags,
  mayBeList: boolean,
): Promise<{ table: Table; keyPlaces: number[] }> {
  if (flags.header === false) refuseFlags(flags, ['headerLine'], 'does not go with --no-header.')
  const { key = [], value = [] } = flags
  const options: TableOptions = {
    ...pick(flags, ['format', 'delimiter', 'encoding', 'sheet']),
    headerLine: flags.header === false ? false : flags.headerLine,
  }
  if (key.length === 0 && value.length > 0) throw invalid('With --value, say which column to match on with --key.')
  try {
    const table = await openTable(source, { ...options, columns: [...key, ...value] })
    return { table, keyPlaces: key.length > 0 ? table.places.slice(0, key.length) : [await onlyColumn(table)] }
  } catch (error) {
    const list =
      mayBeList && key.length + value.length === 1 && (await openTable(source, options).catch(() => undefined))
    if (!list || list.header || !looksLikeData((await firstRows(list)).cells[0]?.[0] ?? '')) throw error
    return { table: list, keyPlaces: [await onlyColumn(list)] }
  }
}

export class InputFile {
  readonly name: string
  readonly table: Table
  readonly keyPlaces: number[]
  readonly valuePlaces: readonly number[]
  /** That of the key's normalisers together, for the handshake. */
  readonly normalizerName: string
  readonly survey: Survey
  /** These three are known once it has been scanned. */
  rows = 0
  skipped = 0
  width: number
  readonly #source: FileSource
  readonly #normalizers: Normalizer[]
  /** The current row's. */
  readonly #keyCells: string[] = []
  /** The first row that is not short. Some programs end every row but the header with a delimiter. */
  #model: { length: number; line: number } | undefined

  private constructor(source: FileSource, table: Table, keyPlaces: number[], normalizers: Normalizer[]) {
    this.name = nameOf(source.name)
    this.table = table
    this.keyPlaces = keyPlaces
    this.valuePlaces = table.places.slice(keyPlaces.length)
    this.normalizerName = normalizers.map(({ name }) => name).join('+')
    this.survey = new Survey(this.namesAt(keyPlaces), normalizers)
    this.width = table.header?.length ?? 0
    this.#source = source
    this.#normalizers = normalizers
  }

  static async open(path: string, flags: Flags, mayBeList = false): Promise<InputFile> {
    const normalizers = await normalizersFor(flags)
    try {
      const source = openSource(path)
      const { table, keyPlaces } = await findTable(source, flags, mayBeList)
      return new InputFile(source, table, keyPlaces, normalizers)
    } catch (error) {
      throw inFile(nameOf(path), error)
    }
  }

  namesAt(places: readonly number[]): string[] {
    return places.map((place) => this.table.header?.[place]?.trim() ?? `${place + 1}`)
  }

  /** The first reading. It checks each row, and at the end says what it found odd. `visit` may refuse rows too. */
  async *scan<T>(visit: (rows: Keyed) => T): AsyncGenerator<T> {
    try {
      for await (const rows of this.table) {
        yield visit({ ...rows, keys: rows.cells.map((_, index) => this.#keyAt(rows, index)) })
        this.rows += rows.cells.length
        showProgress({ phase: `Reading ${this.name}: ${count(this.rows)} rows` })
      }
      this.#source.checkUnchanged()
    } catch (error) {
      throw inFile(this.name, error)
    }
    for (const note of this.table.notes) inform(`${this.name}: ${note}`)
    for (const warning of this.survey.warnings(this.rows)) warn(`${this.name}: ${warning}`)
  }

  /** A later reading. Each batch comes with the position of its first row. */
  async *again(): AsyncGenerator<Rows & { first: number }> {
    try {
      let first = 0
      this.#source.checkUnchanged()
      for await (const rows of this.table) {
        yield { ...rows, first }
        first += rows.cells.length
      }
      this.#source.checkUnchanged()
    } catch (error) {
      throw inFile(this.name, error)
    }
  }

  /** The library counts positions. This says the same error in lines. */
  async inLines(error: unknown): Promise<unknown> {
    const mention = /([Pp])osition(s?) (\d+)(?: and (\d+))?/
    const [, initial, plural, ...positions] = (error instanceof HushsetError && error.message.match(mention)) || []
    if (!initial) return error
    const lines: number[] = []
    for await (const rows of this.again()) {
      for (const position of positions) lines.push(rows.lines[Number(position) - rows.first] ?? 0)
    }
    const { code, message } = error as HushsetError
    const place = `${initial === 'P' ? 'L' : 'l'}ine${plural} ${lines.filter(Boolean).join(' and ')}`
    return inFile(this.name, new HushsetError(code, message.replace(mention, place).replace('same item', 'same key')))
  }

  #keyAt(rows: Rows, index: number): string {
    const row = rows.cells[index] as string[]
    const line = rows.lines[index] as number
    const cells = this.#keyCells
    if (row.length !== this.width || row.length !== this.#model?.length) this.#checkWidth(row, line)
    for (let at = 0; at < this.keyPlaces.length; at++)
      cells[at] = unwrapped(this.#cellAt(rows, index, this.keyPlaces[at] as number))
    const key = keyOf(cells, this.#normalizers)
    this.survey.add(cells, key, line)
    if (!key) this.skipped++
    else for (const place of this.valuePlaces) this.#cellAt(rows, index, place)
    return key ?? ''
  }

  #cellAt({ cells, lines, kinds }: Rows, index: number, place: number): string {
    const cell = cells[index]?.[place] ?? ''
    if (cell.length <= MAX_FIELD && !kinds) return cell
    const subject = `Line ${lines[index]} has, in the column '${this.namesAt([place])}',`
    if (cell.length > MAX_FIELD)
      throw new HushsetError('LIMIT_EXCEEDED', `${subject} more than ${MAX_FIELD} characters.`)
    if (kinds?.[index]?.[place] === 'formula')
      throw invalid(`${subject} a formula with no result. Open the file in a spreadsheet, and save it again.`)
    if (/\p{Surrogate}/u.test(cell)) throw invalid(`${subject} half of a character. Repair it.`)
    return cell
  }

  /** In delimited text, a cell too many means that those before it may have shifted. */
  #checkWidth(row: string[], line: number): void {
    const { format, header } = this.table
    if (format !== 'csv' || this.width === 0) {
      this.width = Math.max(this.width, row.length)
      const missing = format === 'csv' ? this.table.places.find((place) => place >= row.length) : undefined
      if (missing !== undefined) throw invalid(`Line ${line} has no column ${missing + 1}.`)
    }
    if (row.length < this.width) {
      if (format === 'csv' && header && !header.slice(row.length).every(isBlank)) this.survey.note('short', line)
      return
    }
    const here = { length: row.length, line }
    this.#model ??= here
    if (format !== 'csv') return
    if (!row.slice(this.width).every(isBlank)) throw this.#tooLong(here)
    // A shift moves a blank last cell past the end too, so blanks there are trusted only if every row has them.
    if (this.width > 1 && here.length !== this.#model.length)
      throw this.#tooLong(here.length > this.#model.length ? here : this.#model)
  }

  #tooLong({ length, line }: { length: number; line: number }): Error {
    const model = this.table.header ? 'header' : 'first row'
    return new Unreadable(
      `Line ${line} has ${length} cells, but the ${model} has ${this.width}. Quote any cell that holds the delimiter.`,
      'delimiter',
    )
  }
}
