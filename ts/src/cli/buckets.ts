/**
 * `intersect` for files larger than memory. Both parties deal their keys' digests, under one salt, into buckets
 * on disk. A common key lands in the same bucket on both sides, so the buckets are intersected in turn.
 *
 * Every bucket is padded to one bound, since a bucket's true size would tell the peer about the keys in it.
 */

import { openWorkshop } from '../directory/workshop-node.js'
import type { Batch } from '../engine/types.js'
import { HushsetError, invalid } from '../errors.js'
import type { Progress, Stats } from '../types.js'
import { refusesPeersSize } from './exit.js'
import type { Flags } from './flags.js'
import type { Entries } from './input/entries.js'
import { MAX_BUCKETS } from './link/note.js'
import type { Outcome } from './outcome.js'
import { Piles } from './piles.js'
import type { Runner } from './runner.js'
import { count, showProgress } from './terminal.js'

const ROWS_EACH = 1 << 20
export const MAX_BUCKETED_ROWS: number = MAX_BUCKETS * ROWS_EACH
/** Up to these, one run fits in a gigabyte. */
const [ROWS_IN_MEMORY, BYTES_IN_MEMORY] = [1.5 * ROWS_EACH, 128 << 20]
const STATISTICAL = 40

/** Only `vole` can raise its statistical parameter, and a malicious peer could steer the salt. */
export const canSplit = ({ protocol = 'auto', security }: Flags): boolean =>
  (protocol === 'auto' || protocol === 'vole') && security !== 'malicious'

/** It is a power of two, so that it says little about the number of rows. */
export function bucketsNeeded({ file, keys }: Entries, flags: Flags): number {
  const rows = Math.max(file.rows, flags.padTo ?? 0)
  const fits = rows <= ROWS_IN_MEMORY && keys.bytes <= BYTES_IN_MEMORY
  const needed = fits ? 1 : 2 ** Math.max(1, Math.ceil(Math.log2(rows / ROWS_EACH)))
  return Math.min(MAX_BUCKETS, Math.max(needed, flags.buckets ?? 1))
}

/** A load that no bucket exceeds, except with a chance of 2^−λ in all, by Bernstein's inequality. */
export function loadBound(keys: number, buckets: number): number {
  const [mean, exponent] = [keys / buckets, (STATISTICAL + Math.log2(buckets)) * Math.LN2]
  return Math.min(keys, Math.ceil(mean + exponent / 3 + Math.sqrt(exponent ** 2 / 9 + 2 * mean * exponent)))
}

/** Several sizes share one bound, and the peer may choose the buckets. So the least is rounded up, to let no small set in. */
function peerLoads({ minPeerSize, maxPeerSize }: Flags, buckets: number): Pick<Flags, 'minPeerSize' | 'maxPeerSize'> {
  const least = minPeerSize && loadBound(minPeerSize - 1, buckets) + 1
  return { minPeerSize: least, maxPeerSize: maxPeerSize && Math.max(least ?? 0, loadBound(maxPeerSize, buckets)) }
}

/** The library's refusal quotes one bucket's numbers, which the user never gave. */
function inKeys(error: unknown): never {
  if (!refusesPeersSize(error)) throw error
  throw new HushsetError(
    'LIMIT_EXCEEDED',
    'The peer announced buckets whose size puts it outside minPeerSize to maxPeerSize.',
  )
}

async function deal({ keys, file }: Entries, piles: Piles, { nonces, flags }: Split): Promise<void> {
  const workshop = await openWorkshop({ engine: flags.engine, threads: 1 })
  let position = 0
  for (const { bytes, lengths } of keys.batches()) {
    const job = { task: 'digest', nonces, items: bytes, itemLengths: new Uint8Array(lengths.buffer) }
    const digests = (await workshop.performOne(job)).words('digests')
    for (let index = 0; index < lengths.length; index++, position++)
      if (lengths[index]) piles.add(digests, index, position)
    showProgress({ phase: 'Splitting into buckets', fraction: position / file.rows })
  }
  keys.release()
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
}

export async function intersectInBuckets(run: Runner, entries: Entries, split: Split): Promise<Outcome> {
  const [{ buckets, flags }, { file }] = [split, entries]
  const [piles, loads] = [new Piles(buckets), [] as number[]]

  // The splitting is the input of an empty run, since a party that is reading its input keeps the link alive.
  async function* splitting(): AsyncGenerator<Batch> {
    await deal(entries, piles, split)
    for (let bucket = 0; bucket < buckets; bucket++) loads.push((await piles.distinct(bucket)).size)
    yield* []
  }
  const unbounded = { padTo: undefined, minPeerSize: undefined, maxPeerSize: undefined, onProgress: undefined }
  const opening = await run({ items: splitting() }, { buckets, ...unbounded })
  const distinct = loads.reduce((sum, load) => sum + load)
  if (distinct > (flags.padTo ?? Infinity))
    throw invalid(`padTo is less than the ${count(distinct)} distinct keys. Raise it.`)
  const padTo = loadBound(flags.padTo ?? distinct, buckets)
  if (Math.max(...loads) > padTo) {
    throw new HushsetError(
      'INTERNAL',
      'A bucket overflowed, which has a chance of one in a million million. Run it again.',
    )
  }

  const options = { buckets, padTo, ...peerLoads(flags, buckets) }
  const marks = opening.report.has('marks') ? new Uint8Array(file.rows) : undefined
  let [size, stats] = [0, opening.stats]
  for (let bucket = 0; bucket < buckets; bucket++) {
    const onProgress = ({ fraction }: Progress): void =>
      showProgress({ phase: `bucket ${bucket + 1} of ${buckets}`, fraction: (bucket + fraction) / buckets })
    const members = await piles.distinct(bucket)
    const result = await run({ items: members.batches() }, { ...options, onProgress }).catch(inKeys)
    stats = addStats(stats, result.stats)
    size += result.report.number('size')
    if (marks) await piles.mark(bucket, members, result.report.bytes('marks'), marks)
  }
  return {
    ...(marks && { marks, size }),
    stats: { ...stats, skipped: file.skipped, duplicates: file.rows - file.skipped - distinct },
  }
}
