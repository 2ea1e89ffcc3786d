/** Reads rows from sorted lists of whole tags. A tag's last bit is one if its item was removed. */

import { type Listing, TAG_BYTES } from './manifest.js'

export interface Published extends Listing {
  file: Uint8Array
}

/** The entry at `index`, in a list of entries of one width. */
export function entryAt(list: Uint8Array, width: number, index: number, count = 1): Uint8Array {
  return list.subarray(index * width, (index + count) * width)
}

export function isRemoval(tags: Uint8Array, row: number): boolean {
  return ((tags[(row + 1) * TAG_BYTES - 1] as number) & 1) === 1
}

function compare(tags: Uint8Array, row: number, tag: Uint8Array): number {
  for (let byte = 0; byte < tag.length; byte++) {
    const unmarked = byte === TAG_BYTES - 1 ? 1 : 0
    const difference = ((tags[row * TAG_BYTES + byte] as number) >> unmarked) - ((tag[byte] as number) >> unmarked)
    if (difference !== 0) return difference
  }
  return 0
}

/** The first row that is not below `tag`, which may be just the start of one. */
export function lowerBound(tags: Uint8Array, count: number, tag: Uint8Array): number {
  let [low, high] = [0, count]
  while (low < high) {
    const middle = (low + high) >> 1
    if (compare(tags, middle, tag) < 0) low = middle + 1
    else high = middle
  }
  return low
}

/** The row of `tag`, or −1. */
export function rowOf(tags: Uint8Array, count: number, tag: Uint8Array): number {
  const row = lowerBound(tags, count, tag)
  return row < count && compare(tags, row, tag) === 0 ? row : -1
}

export function labelsOf({ file, count, width }: Published): Uint8Array {
  return file.subarray(file.length - count * width)
}

/** The newest change to a tag, if it has one. A change's file starts with its whole tags. */
export function latestChange(
  changes: Published[],
  tag: Uint8Array,
): { part: Published; row: number; isRemoved: boolean } | undefined {
  for (let index = changes.length - 1; index >= 0; index--) {
    const part = changes[index] as Published
    const row = rowOf(part.file, part.count, tag)
    if (row >= 0) return { part, row, isRemoved: isRemoval(part.file, row) }
  }
  return undefined
}

export function shardNumber(shards: unknown[], tag: Uint8Array): number {
  return ((tag[0] as number) * shards.length) >> 8
}
