/** A result as one JSON object, with the library's fields. It is written in pieces, since it may be very long. */

import { Mark } from '../../session/results.js'
import type { Item } from '../../types.js'
import type { InputFile } from '../input/file.js'
import { splitCells } from '../input/keys.js'
import type { Outcome } from '../outcome.js'
import { visible } from '../terminal.js'
import { inBatches, markedRows, toHex } from './rows.js'

type Batches = Iterable<unknown[]> | AsyncIterable<unknown[]>

/** JSON escapes only some control characters by itself. */
export const jsonText = (value: unknown): string => visible(JSON.stringify(value))

const oneOrAll = (cells: string[]): string | string[] => (cells.length === 1 ? (cells[0] as string) : cells)

function* positions(marks: Uint8Array, most: number): Generator<number[]> {
  let batch: number[] = []
  for (let position = 0; position < marks.length; position++) {
    if (marks[position] === Mark.none || (marks[position] as number) > most || batch.push(position) < 8192) continue
    yield batch
    batch = []
  }
  yield batch
}

function* mapped<T>(batches: Iterable<T[]>, shape: (entry: T) => unknown): Generator<unknown[]> {
  for (const batch of batches) yield batch.map(shape)
}

export async function* asJson(file: InputFile, outcome: Outcome): AsyncGenerator<string> {
  const { marks, found, others, ids, universe, shares, sums, size, reached, stats } = outcome
  async function* items(marks: Uint8Array): AsyncGenerator<unknown[]> {
    yield* markedRows(file, marks, Mark.first, (row) => oneOrAll(file.keyPlaces.map((place) => row[place] ?? '')))
    yield* mapped(inBatches(others ?? []), (item) => oneOrAll(splitCells(item, file.keyPlaces.length)))
  }
  const lists: Record<string, Batches | undefined> = {
    items: marks && items(marks),
    indices: marks && !others ? positions(marks, Mark.repeat) : undefined,
    [found?.field ?? 'values']:
      marks &&
      found &&
      mapped(positions(marks, Mark.first), (position) =>
        oneOrAll(splitCells(found.at.get(position) as Item, found.names.length)),
      ),
    ids: ids && inBatches(ids),
    universe: universe && inBatches(universe),
    shares: shares && mapped(inBatches(shares), toHex),
  }
  yield '{'
  for (const [name, batches] of Object.entries(lists)) {
    if (!batches) continue
    yield `"${name}":[`
    let separator = ''
    for await (const batch of batches) {
      if (batch.length === 0) continue
      yield separator + jsonText(batch).slice(1, -1)
      separator = ','
    }
    yield '],'
  }
  const sum = sums?.names ? sums.amounts : sums?.amounts[0]
  yield `${jsonText({ reached, size, sum, stats: { rows: file.rows, ...stats } }).slice(1)}\n`
}
