/** What a party has learned, in terms of its file's rows. A field that it does not learn is absent. */

import type { Item, Stats } from '../types.js'

export const Mark = { none: 0, first: 1, repeat: 2 } as const

export interface Outcome {
  stats: Omit<Stats, 'suite'>
  /** A `Mark` for each row: whether its key matched, and whether an earlier row had that key. */
  marks?: Uint8Array
  size?: number
  /** The peer's cells for each matching row, by position, and what its columns and its JSON field are called. */
  found?: { field: 'values' | 'labels'; names: string[]; at: Map<number, Item> }
  /** As decimals. There are names if there are several columns. */
  sums?: { amounts: string[]; names: string[] | undefined }
  reached?: boolean
  /** In a union, the peer's other keys. Every row of our own then counts as matched. */
  others?: Item[]
  ids?: Array<string | null>
  universe?: string[]
  shares?: Uint8Array[]
}

/** `items` are the distinct matching keys in order, and `indices` all their positions, as the library gives them. */
export function marksOf(keys: string[], items: Item[], indices: Iterable<number>): Uint8Array {
  const marks = new Uint8Array(keys.length)
  let next = 0
  for (const position of indices) {
    const isFirst = keys[position] === items[next]
    marks[position] = isFirst ? Mark.first : Mark.repeat
    if (isFirst) next++
  }
  return marks
}

/** The value of each matching position, repeats included. */
export function byPosition(keys: string[], items: Item[], indices: number[], values: Item[]): Map<number, Item> {
  const byKey = new Map(items.map((item, index) => [item, values[index] as Item]))
  return new Map(indices.map((position) => [position, byKey.get(keys[position] as string) as Item]))
}
