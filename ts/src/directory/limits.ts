/** The limits on what a directory holds. Those on labels and queries are also the core's. */

import { HushsetError } from '../errors.js'
import { MAX_PUBLISHED_BYTES } from './manifest.js'

export const MAX_LABEL: number = 16 << 10
const MAX_FHE_LABEL = 1024
export const MAX_CONTACTS_PER_QUERY = 12_000

/** The most entries in a directory, and in one input. */
const MAX_ENTRIES = 2 ** 26

/** What sealing adds to a label, as in the core. */
export const SEAL_BYTES = 30

/** Changes may add half as much again, and a tag in a shard takes less than 6 bytes. */
export function checkCapacity(count: number, width: number): void {
  if (count <= MAX_ENTRIES && 1.5 * count * (6 + width) <= MAX_PUBLISHED_BYTES) return
  const message = `A directory holds at most ${MAX_ENTRIES} entries and 1.4 GB, with every label padded to the longest. Shorten the labels, or split it.`
  throw new HushsetError('LIMIT_EXCEEDED', message)
}

export function checkFheLabel(length: number): void {
  if (length <= MAX_FHE_LABEL) return
  throw new HushsetError(
    'LIMIT_EXCEEDED',
    `With mode: 'fhe', a label is at most ${MAX_FHE_LABEL} bytes. Shorten the longest.`,
  )
}
