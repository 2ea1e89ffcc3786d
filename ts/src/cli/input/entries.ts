/** A file's keys and values, read and checked before the peer is met, and kept until the run. */

import { HushsetError } from '../../errors.js'
import { isBlank } from '../../files/source.js'
import { inFile } from '../exit.js'
import type { Flags } from '../flags.js'
import { type Extent, Spool } from '../spool.js'
import { count } from '../terminal.js'
import { AmountColumn, type Pending } from './amounts.js'
import type { InputFile, Keyed } from './file.js'
import { joinCells, unwrapped } from './keys.js'

/** Each row's values as one text. A skipped row has none. */
export function valueTexts({ valuePlaces }: InputFile, { cells, keys }: Keyed): string[] {
  return cells.map((row, index) => (keys[index] ? joinCells(valuePlaces.map((place) => row[place] ?? '')) : ''))
}

export class Entries {
  readonly file: InputFile
  /** The most decimal places that an amount has. */
  places = 0
  readonly #spool = new Spool()
  readonly #batches: Array<{ keys: Extent; values: Extent }> = []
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
    for await (const batch of file.scan((rows) => entries.#keep(rows, mostRows))) entries.#batches.push(batch)
    try {
      entries.places = Math.max(0, ...entries.#amounts.map((column) => column.settle()))
    } catch (error) {
      throw inFile(file.name, error)
    }
    return entries
  }

  /** About how much memory they would take as bytes. */
  get bytes(): number {
    return this.#spool.length
  }

  *keyBatches(): Generator<string[]> {
    for (const { keys } of this.#batches) yield this.#read(keys)
  }

  keys(): string[] {
    const keys: string[] = []
    for (const batch of this.keyBatches()) for (const key of batch) keys.push(key)
    return keys
  }

  *texts(): Generator<[string, string]> {
    yield* this.#pairs<string>()
  }

  *amounts(scale: number): Generator<[string, bigint[]]> {
    let position = 0
    for (const [key, row] of this.#pairs<Pending[]>()) {
      yield [
        key,
        this.#amounts.map((column, index) => (key ? column.amountOf(row[index] as Pending, scale, position) : 0n)),
      ]
      position++
    }
  }

  release(): void {
    this.#spool.release()
  }

  *#pairs<Value>(): Generator<[string, Value]> {
    for (const batch of this.#batches) {
      const values = this.#read<Value>(batch.values)
      for (const [index, key] of this.#read<string>(batch.keys).entries()) yield [key, values[index] as Value]
    }
  }

  #keep(rows: Keyed, mostRows: number): { keys: Extent; values: Extent } {
    const { file } = this
    if (file.rows + rows.keys.length > mostRows) {
      throw new HushsetError(
        'LIMIT_EXCEEDED',
        `It has more than ${count(mostRows)} rows, which is the most for this operation.`,
      )
    }
    const values =
      this.#amounts.length > 0 ? this.#amountsIn(rows) : file.valuePlaces.length > 0 ? valueTexts(file, rows) : []
    // As JSON they are copies. A slice of the file's text would keep all of that text in memory.
    const write = (list: unknown[]): Extent => this.#spool.append(Buffer.from(JSON.stringify(list)))
    return { keys: write(rows.keys), values: write(values) }
  }

  #amountsIn({ cells, keys, lines, kinds }: Keyed): Pending[][] {
    const { valuePlaces, survey } = this.file
    return cells.map((row, index) => {
      if (!keys[index]) return []
      const [line, written] = [lines[index] as number, valuePlaces.map((place) => unwrapped(row[place] ?? ''))]
      if (written.some(isBlank)) survey.note('noValue', line)
      return this.#amounts.map((column, at) =>
        column.add(written[at] as string, kinds?.[index]?.[valuePlaces[at] as number] === 'number', line),
      )
    })
  }

  #read<T>(extent: Extent): T[] {
    return JSON.parse(this.#spool.read(...extent).toString())
  }
}
