/** The polynomials of one edition of an `fhe` directory, which answer its queries in turn, each on every core. */

import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import { type Fields, wordBytes } from '../engine/fields.js'
import { machineMemory } from '../engine/machine.js'
import type { Desk } from '../engine/types.js'
import { HushsetError, ignore } from '../errors.js'
import { have } from '../fhe/desk.js'
import { nodeDesks } from '../fhe/node-desks.js'
import type { Scope } from '../scope.js'
import type { EngineName } from '../types.js'
import type { Edition } from './edition.js'
import { labelsOf } from './rows.js'

/** What a WebAssembly instance can spare of its 4 GiB. */
const MOST_BYTES_IN_AN_INSTANCE = 2.5 * 2 ** 30

export interface Recipe {
  contactsPerQuery: number
  engine: EngineName
  threads: number | undefined
  /** The one that stays in use meanwhile. */
  earlier: Evaluator | undefined
  /** Told what share is done. It may throw to stop. */
  advance(share: number): void
}

/** How fast a search goes through its plaintexts, until one has been timed. */
const GUESSED_BYTES_PER_MS = 500_000

const tableBytes = (summary: Fields): number =>
  summary.number('bundles') * summary.number('partitions') * summary.number('partitionBytes')

function closeAll(desks: Desk[]): void {
  for (const desk of desks) desk.close()
}

/** A directory has no `close`, and a worker thread is never collected. */
const abandoned = new FinalizationRegistry(closeAll)

/** Waits for every desk, so that none is still at work when the first failure is thrown. */
async function onEach<T>(desks: Desk[], work: (desk: Desk, number: number) => Promise<T>): Promise<T[]> {
  const tasks = desks.map(work)
  await Promise.allSettled(tasks)
  return await Promise.all(tasks)
}

async function arrange(desk: Desk, { shards }: Edition, { contactsPerQuery, advance }: Recipe): Promise<Fields> {
  for (const shard of shards) {
    await have(desk, 'load', { items: shard.tags, labels: labelsOf(shard) })
    advance(0)
  }
  return await have(desk, 'arrange', { contacts: contactsPerQuery, width: shards[0]?.width })
}

/** The addon's desk has all the threads. A WebAssembly one has one, so several share out the partitions. */
function desksFor(
  partitions: number,
  bytes: number,
  { engine, earlier, threads = availableParallelism() }: Recipe,
): number {
  const most = machineMemory() - (earlier?.bytes ?? 0)
  const inInstance = Math.floor(MOST_BYTES_IN_AN_INSTANCE / (bytes / partitions))
  if (bytes > most || (engine === 'wasm' && inInstance === 0)) {
    const message = `With mode: 'fhe', this directory needs ${bytes} bytes, which is more than there is. An update needs them twice. Shorten the labels, or split it.`
    throw new HushsetError('LIMIT_EXCEEDED', message)
  }
  return engine === 'native' ? 1 : Math.max(Math.min(threads, partitions), Math.ceil(partitions / inInstance))
}

export class Evaluator {
  readonly shape: string
  readonly bundles: number
  /** Of memory. */
  readonly bytes: number
  readonly requestBytes: number
  readonly answerBytes: number
  readonly #partitions: number
  /** Partition p is at desk p modulo their number. */
  readonly #desks: Desk[]
  /** How many partitions go in one job. A client that has left is noticed between jobs. */
  readonly #stride: number
  #last: Promise<unknown> = Promise.resolve()
  #queued = 0
  #latestMs: number

  private constructor(summary: Fields, desks: Desk[], stride: number) {
    this.shape = summary.text('shape')
    this.bundles = summary.number('bundles')
    this.requestBytes = summary.number('requestBytes')
    this.answerBytes = summary.number('answerBytes')
    this.#partitions = summary.number('partitions')
    this.bytes = tableBytes(summary)
    this.#latestMs = this.bytes / this.bundles / GUESSED_BYTES_PER_MS
    this.#desks = desks
    this.#stride = stride
    abandoned.register(this, desks)
  }

  /** The edition must have no changes. */
  static async build(edition: Edition, recipe: Recipe): Promise<Evaluator> {
    const { engine, threads = availableParallelism() } = recipe
    const desks = [await nodeDesks(engine)(threads)]
    try {
      const summary = await arrange(desks[0] as Desk, edition, recipe)
      const total = summary.number('bundles') * summary.number('partitions')
      const count = desksFor(total, tableBytes(summary), recipe)
      while (desks.length < count) desks.push(await nodeDesks(engine)(threads))
      let done = 0
      await onEach(desks, async (desk, number) => {
        if (number > 0) await arrange(desk, edition, recipe)
        for (let partition = number; partition < total; partition += count) {
          await have(desk, 'prepare', { partition, isLast: partition + count < total ? undefined : 1 })
          recipe.advance(++done / total)
        }
      })
      return new Evaluator(summary, desks, engine === 'native' ? 2 * threads : 1)
    } catch (error) {
      closeAll(desks)
      throw error
    }
  }

  /** About how long a query that came now would wait for its turn. */
  get waitMs(): number {
    return this.#queued * this.#latestMs
  }

  /** `admit` runs at once, while the query keeps its place, so the edition cannot be closed under it. */
  answer(request: Uint8Array, bundle: number, admit: () => Promise<void>, scope: Scope): Promise<Uint8Array> {
    const [earlier, admission] = [this.#last, admit()]
    this.#queued++
    const answer = (async () => {
      try {
        await admission
        // One whose client has left gives up its place at once.
        if (!scope.signal.aborted) await Promise.race([earlier, once(scope.signal, 'abort')])
        scope.check()
        return await this.#evaluate(request, bundle, scope)
      } finally {
        this.#queued--
      }
    })()
    this.#last = answer.then(ignore, () => earlier)
    return answer
  }

  /** Frees the memory, once the queries that have come are answered. */
  close(): void {
    void this.#last.then(() => closeAll(this.#desks))
  }

  async #evaluate(request: Uint8Array, bundle: number, scope: Scope): Promise<Uint8Array> {
    const [start, count] = [performance.now(), this.#partitions]
    const wanted = Array.from({ length: count }, (_, place) => bundle * count + place)
    const [answer, each] = [Buffer.alloc(this.answerBytes), this.answerBytes / count]
    await onEach(this.#desks, async (desk, number) => {
      const own = wanted.filter((partition) => partition % this.#desks.length === number)
      scope.check()
      if (own.length > 0) await have(desk, 'open', { request })
      while (own.length > 0) {
        scope.check()
        const batch = own.splice(0, this.#stride)
        const replies = (await have(desk, 'answer', { partitions: wordBytes(batch) })).bytes('replies')
        for (const [place, partition] of batch.entries())
          answer.set(replies.subarray(place * each, (place + 1) * each), (partition % count) * each)
      }
    })
    this.#latestMs = performance.now() - start
    return answer
  }
}
