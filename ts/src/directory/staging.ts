/** Streams a directory's input through the OPRF, and holds its rows by their tags' first bytes until they are merged. */

import type { Fields } from '../engine/fields.js'
import { wordBytes } from '../engine/fields.js'
import { ignore } from '../errors.js'
import { type Loaded, readInput } from '../input/read.js'
import type { Source } from '../input/source.js'
import type { Scope } from '../scope.js'
import type { Normalizer } from '../types.js'
import { checkCapacity, SEAL_BYTES } from './limits.js'
import type { Job, Workshop } from './workshop.js'

/** Large enough that the allocator gives each back to the system when it is dropped. */
const CHUNK_BYTES = 128 << 10

/** A list of bytes that grows without being copied. */
class Pile {
  readonly #chunks: Uint8Array[] = []
  #room: Uint8Array = new Uint8Array()
  #length = 0

  add(bytes: Uint8Array): void {
    const taken = Math.min(bytes.length, this.#room.length)
    this.#room.set(bytes.subarray(0, taken))
    this.#room = this.#room.subarray(taken)
    this.#length += taken
    if (taken === bytes.length) return
    this.#room = new Uint8Array(Math.max(bytes.length, Math.min(this.#length, CHUNK_BYTES)))
    this.#chunks.push(this.#room)
    this.add(bytes.subarray(taken))
  }

  chunks(): Uint8Array[] {
    const last = this.#chunks.at(-1)
    return last ? [...this.#chunks.slice(0, -1), last.subarray(0, last.length - this.#room.length)] : []
  }
}

export interface StagingPlan {
  workshop: Workshop
  key: Uint8Array
  normalize: Normalizer | undefined
  scope: Scope
  /** Told how many more entries have been evaluated. */
  advance(entries: number): void
}

export class Staging {
  /** Rows held, repeats included. */
  count = 0
  skipped = 0
  /** The longest label, or nothing if the entries have none. */
  longest: number | undefined
  readonly #piles = Array.from({ length: 256 }, () => new Pile())

  /** Gives up the rows whose first byte is from `start` to before `end`. */
  take(start: number, end: number): Uint8Array[] {
    const chunks = this.#piles.slice(start, end).flatMap((pile) => pile.chunks())
    this.#piles.fill(new Pile(), start, end)
    return chunks
  }

  async read(
    input: Source,
    mayHaveLabels: boolean,
    { workshop, key, normalize, scope, advance }: StagingPlan,
  ): Promise<void> {
    const jobs: Job[] = []
    let [position, working] = [0, Promise.resolve()]
    const post = ({ type, bytes, lengths, isText }: Loaded): void => {
      if (type === 'values') {
        Object.assign(jobs.at(-1) as Job, {
          labels: bytes.slice(),
          labelLengths: wordBytes(lengths),
          labelIsText: isText.slice(),
        })
      } else {
        jobs.push({ task: 'enrol', key, first: position, items: bytes.slice(), itemLengths: wordBytes(lengths) })
        position += lengths.length
      }
    }
    const enrol = async (round: Job[]): Promise<void> => {
      const results = await workshop.perform(round.length, (index) => round[index] as Job)
      scope.check()
      for (const [index, result] of results.entries()) advance(this.#add(round[index] as Job, result))
    }
    // One round is in the pool while the next is read.
    const submit = async (least: number): Promise<void> => {
      while (jobs.length >= least) {
        await working
        working = enrol(jobs.splice(0, workshop.round))
        working.catch(ignore)
      }
    }
    const pairs = mayHaveLabels
      ? { encodeValue: (label: unknown) => label, arePairsOptional: true }
      : { encodeValue: undefined }
    await readInput(input, {
      ...pairs,
      keeps: false,
      normalize,
      post,
      pace: () => submit(workshop.round),
      checkAlive: scope.check,
    })
    await submit(1)
    await working
  }

  /** Gives how many entries the job had. */
  #add(job: Job, result: Fields): number {
    const [entries, skipped, rows] = [
      (job.itemLengths as Uint8Array).length / 4,
      result.number('skipped'),
      result.bytes('rows'),
    ]
    this.count += entries - skipped
    this.skipped += skipped
    if (job.labels) this.longest = Math.max(this.longest ?? 0, result.number('longest'))
    checkCapacity(this.count, this.longest === undefined ? 0 : this.longest + SEAL_BYTES)
    const ends = result.words('ends')
    for (const [byte, pile] of this.#piles.entries()) pile.add(rows.subarray(ends[byte - 1] ?? 0, ends[byte]))
    return entries
  }
}
