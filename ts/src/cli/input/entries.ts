/** A file's keys and values, read and checked before the peer is met, and kept until the run. */

import type { Batch } from '../../engine/types.js'
import { HushsetError } from '../../errors.js'
import { isBlank } from '../../files/source.js'
import { inFile } from '../exit.js'
import type { Flags } from '../flags.js'
import { count, warn } from '../terminal.js'
import { AmountColumn, type Pending } from './amounts.js'
import { Column } from './column.js'
import type { InputFile, Keyed } from './file.js'
import { joinCells, unwrapped } from './keys.js'

const AMOUNTS_IN_A_BATCH = 2048

/** Each row's values as one text. A skipped row has none. */
export function valueTexts({ valuePlaces }: InputFile, { cells, keys }: Keyed): string[] {
  return cells.map((row, index) => (keys[index] ? joinCells(valuePlaces.map((place) => row[place] ?? '')) : ''))
}

export class Entries {
  readonly file: InputFile
  readonly keys: Column = new Column('key')
  /** For amounts, an entry is the readings of many rows as JSON, since their decimal mark and scale are settled later. */
  readonly values: Column = new Column('value')
  /** The most decimal places that an amount has. */
  places = 0
  readonly #amounts: AmountColumn[]

  private constructor(file: InputFile, amounts: AmountColumn[]) {
    this.file = file
    this.#amounts = amounts
  }

  static async load(file: InputFile, flags: Flags, areAmounts: boolean, mostRows: number): Promise<Entries> {
    const names = areAmounts ? file.namesAt(file.valuePlaces) : []
    const entries = new Entries(
      file,
      names.map((name) => new AmountColumn(name, flags.decimal)),
    )
    for await (const _ of file.scan((rows) => entries.#keep(rows, mostRows)));
    try {
      entries.places = Math.max(0, ...entries.#amounts.map((column) => column.settle()))
    } catch (error) {
      throw inFile(file.name, error)
    }
    for (const column of entries.#amounts) for (const warning of column.warnings()) warn(`${file.name}: ${warning}`)
    return entries
  }

  /** Each row's amounts, as whole numbers of 10^−`scale`. */
  *amounts(scale: number): Generator<Batch> {
    const columns = this.#amounts
    let position = 0
    for (const text of this.values.texts()) {
      const rows: Pending[][] = JSON.parse(text)
      const amounts = new BigInt64Array(rows.length * columns.length)
      for (const [index, row] of rows.entries()) {
        for (const [at, pending] of row.entries())
          amounts[index * columns.length + at] = (columns[at] as AmountColumn).amountOf(pending, scale, position)
        position++
      }
      yield {
        bytes: new Uint8Array(amounts.buffer),
        lengths: new Uint32Array(rows.length).fill(8 * columns.length),
        isText: new Uint8Array(rows.length),
      }
    }
  }

  #keep(rows: Keyed, mostRows: number): void {
    const { file } = this
    if (file.rows + rows.keys.length > mostRows) {
      throw new HushsetError(
        'LIMIT_EXCEEDED',
        `It has more than ${count(mostRows)} rows, which is the most for this operation.`,
      )
    }
    for (const key of rows.keys) this.keys.add(key)
    if (this.#amounts.length > 0) {
      const [readings, step] = [this.#amountsIn(rows), Math.ceil(AMOUNTS_IN_A_BATCH / this.#amounts.length)]
      for (let start = 0; start < readings.length; start += step)
        this.values.add(JSON.stringify(readings.slice(start, start + step)))
    } else if (file.valuePlaces.length > 0) {
      for (const value of valueTexts(file, rows)) this.values.add(value)
    }
  }

  #amountsIn({ cells, keys, lines, kinds }: Keyed): Pending[][] {
    const { valuePlaces, survey } = this.file
    return cells.map((row, index) => {
      const [line, written] = [lines[index] as number, valuePlaces.map((place) => unwrapped(row[place] ?? ''))]
      if (!keys[index] && !written.every(isBlank)) survey.note('lostValue', line)
      if (!keys[index]) return []
      if (written.some(isBlank)) survey.note('noValue', line)
      return this.#amounts.map((column, at) =>
        column.add(written[at] as string, kinds?.[index]?.[valuePlaces[at] as number] === 'number', line),
      )
    })
  }
}
