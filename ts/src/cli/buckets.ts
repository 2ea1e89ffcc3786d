/**
 * `intersect` for files larger than memory. Both parties deal their keys' digests, under one salt, into buckets
 * on disk. A common key lands in the same bucket on both sides, so the buckets are intersected in turn.
 *
 * Every bucket is padded to one bound, since a bucket's true size would tell the peer about the keys in it.
 */

import type { Job } from '../directory/workshop.js'
import { openWorkshop } from '../directory/workshop-node.js'
import { wordBytes } from '../engine/fields.js'
import { HushsetError, invalid } from '../errors.js'
import { Packer } from '../input/packer.js'
import type { IntersectOptions, Session, Stats } from '../types.js'
import type { Flags } from './flags.js'
import type { Entries } from './input/entries.js'
import { MAX_BUCKETS } from './link/note.js'
import type { Outcome } from './outcome.js'
import { Piles } from './piles.js'
import { count, showProgress } from './terminal.js'

const ROWS_EACH = 1 << 20
export const MAX_BUCKETED_ROWS: number = MAX_BUCKETS * ROWS_EACH
/** Up to these, one run fits in a gigabyte. */
const [ROWS_IN_MEMORY, BYTES_IN_MEMORY] = [1.5 * ROWS_EACH, 128 << 20]
const STATISTICAL = 40
const HEX_DIGITS = 32

/** Only `vole` can raise its statistical parameter, and a malicious peer could steer the salt. */
export const canSplit = ({ protocol = 'auto', security }: Flags): boolean =>
  (protocol === 'auto' || protocol === 'vole') && security !== 'malicious'

/** It is a power of two, so that it says little about the number of rows. */
export function bucketsNeeded({ file, bytes }: Entries, flags: Flags): number {
  const rows = Math.max(file.rows, flags.padTo ?? 0)
  const fits = rows <= ROWS_IN_MEMORY && bytes <= BYTES_IN_MEMORY
  const needed = fits ? 1 : 2 ** Math.max(1, Math.ceil(Math.log2(rows / ROWS_EACH)))
  return Math.min(MAX_BUCKETS, Math.max(needed, flags.buckets ?? 1))
}

/** A load that no bucket exceeds, except with a chance of 2^−λ in all, by Bernstein's inequality. */
export function loadBound(keys: number, buckets: number): number {
  const [mean, exponent] = [keys / buckets, (STATISTICAL + Math.log2(buckets)) * Math.LN2]
  return Math.min(keys, Math.ceil(mean + exponent / 3 + Math.sqrt(exponent ** 2 / 9 + 2 * mean * exponent)))
}

async function deal(
  entries: Entries,
  piles: Piles,
  nonces: Uint8Array,
  flags: Flags,
  checkAlive: () => void,
): Promise<void> {
  const [workshop, jobs] = [await openWorkshop({ ...flags, threads: 1 }), [] as Job[]]
  const packer = new Packer('key', ({ bytes, lengths }) =>
    jobs.push({ task: 'digest', nonces, items: bytes.slice(), itemLengths: wordBytes(lengths) }),
  )
  let position = 0
  for (const keys of entries.keyBatches()) {
    for (const key of keys) {
      packer.add(key)
      if (packer.isFull()) packer.flush()
    }
    packer.flush()
    const results = await workshop.perform(jobs.length, (index) => jobs[index] as Job)
    jobs.length = 0
    const first = position
    for (const digests of results.map((result) => result.words('digests'))) {
      for (let at = 0; at < digests.length; at += 4, position++)
        if (keys[position - first]) piles.add(digests, at, position)
    }
    checkAlive()
    showProgress({ phase: 'Splitting into buckets', fraction: position / (entries.file.rows || 1) })
  }
}

function addStats(total: Stats, more: Stats): Stats {
  const add = <T extends Pick<Stats, 'bytesSent' | 'bytesReceived' | 'ms'>>(first: T | undefined, second: T): T => ({
    ...second,
    bytesSent: (first?.bytesSent ?? 0) + second.bytesSent,
    bytesReceived: (first?.bytesReceived ?? 0) + second.bytesReceived,
    ms: (first?.ms ?? 0) + second.ms,
  })
  const phases = more.phases.map((phase) =>
    add(
      total.phases.find(({ name }) => name === phase.name),
      phase,
    ),
  )
  return { ...add(total, more), peerSize: total.peerSize + more.peerSize, phases }
}

export interface Split {
  buckets: number
  /** The receiver's, then the sender's. */
  nonces: Uint8Array
  flags: Flags
  checkAlive(): void
}

export async function intersectInBuckets(
  session: Session,
  entries: Entries,
  given: IntersectOptions,
  split: Split,
): Promise<Outcome> {
  const { buckets, nonces, flags, checkAlive } = split
  const [{ file }, piles] = [entries, new Piles(buckets)]
  const bound = (keys: number | undefined): number | undefined => keys && loadBound(keys, buckets)
  const options = {
    ...given,
    buckets,
    padTo: undefined,
    minPeerSize: undefined,
    maxPeerSize: undefined,
    onProgress: undefined,
  }

  // The splitting is the input of an empty run, since a party that is reading its input keeps the link alive.
  const loads: number[] = []
  async function* splitting(): AsyncGenerator<string> {
    await deal(entries, piles, nonces, flags, checkAlive)
    entries.release()
    for (let bucket = 0; bucket < buckets; bucket++) loads.push((await piles.distinct(bucket)).size)
    yield* []
  }
  let { stats } = await session.intersect(splitting(), options)
  const distinct = loads.reduce((sum, load) => sum + load)
  if (distinct > (given.padTo ?? Infinity))
    throw invalid(`padTo is less than the ${count(distinct)} distinct keys. Raise it.`)
  const padTo = loadBound(given.padTo ?? distinct, buckets)
  if (Math.max(...loads) > padTo)
    throw new HushsetError(
      'INTERNAL',
      'A bucket overflowed, which has a chance of one in a million million. Run it again.',
    )

  const limits = { padTo, minPeerSize: bound(given.minPeerSize), maxPeerSize: bound(given.maxPeerSize) }
  const marks = session.role === 'receiver' || given.reveal === 'both' ? new Uint8Array(file.rows) : undefined
  let size = 0
  for (let bucket = 0; bucket < buckets; bucket++) {
    const onProgress: IntersectOptions['onProgress'] = ({ fraction }) =>
      showProgress({ phase: `bucket ${bucket + 1} of ${buckets}`, fraction: (bucket + fraction) / buckets })
    const members = await piles.distinct(bucket)
    const hex = members.hex()
    const items = Array.from({ length: members.size }, (_, index) =>
      hex.slice(HEX_DIGITS * index, HEX_DIGITS * (index + 1)),
    )
    const result = await session.intersect(items, { ...options, ...limits, onProgress })
    stats = addStats(stats, result.stats)
    if (!marks || !('indices' in result)) continue
    size += result.size
    await piles.mark(bucket, members, result.indices, marks)
  }
  return {
    ...(marks && { marks, size }),
    stats: { ...stats, skipped: file.skipped, duplicates: file.rows - file.skipped - distinct },
  }
}
