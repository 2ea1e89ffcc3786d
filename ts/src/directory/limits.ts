/** The limits on what a directory holds, and on its queries. Those on labels and queries are also the core's. */

import { HushsetError } from '../errors.js'

/** The most points in one query: a body of 1 MiB, which proxies accept by default. */
export const MAX_QUERY = 1 << 15

/** The slowest upload that is waited for, in bytes a millisecond. */
export const SLOWEST_RATE = 16

/** Points in one job: about 15 ms in WebAssembly. */
export const JOB_POINTS = 128

/** The most bytes that a directory's files come to, which a client must hold. */
export const MAX_PUBLISHED_BYTES = 2 ** 31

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
