/** What a party has learned, in terms of its file's rows. A field that it does not learn is absent. */

import { Mark } from '../session/results.js'
import type { Item, Stats } from '../types.js'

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

/** The value of each matching position, from those of the first rows with each key. */
export function byPosition(keys: Iterable<string>, marks: Uint8Array, values: Item[]): Map<number, Item> {
  const [byKey, at] = [new Map<string, Item>(), new Map<number, Item>()]
  let position = 0
  for (const key of keys) {
    if (marks[position] === Mark.first) byKey.set(key, values[byKey.size] as Item)
    if (marks[position] !== Mark.none) at.set(position, byKey.get(key) as Item)
    position++
  }
  return at
}
