/** Does the core's directory jobs on a pool of threads. `rust/core/src/directory` says what each takes and gives. */

import { encodeFields, type Fields, type FieldValues, resultOf } from '../engine/fields.js'
import type { Pool } from '../engine/types.js'
import { wrap } from '../errors.js'
import { Turn } from '../turns.js'
import type { EngineName, SessionOptions } from '../types.js'

export type EngineOptions = Pick<SessionOptions, 'engine' | 'threads'>

export type Job = FieldValues & { task: string }

export class Workshop {
  readonly engine: EngineName
  /** How many jobs to give the pool at once. Few enough that other callers get their turn. */
  readonly round: number
  readonly #pool: Pool

  constructor(engine: EngineName, threads: number, pool: Pool) {
    this.engine = engine
    this.round = 2 * threads
    this.#pool = pool
  }

  async performOne(job: Job): Promise<Fields> {
    return (await this.perform(1, () => job))[0] as Fields
  }

  /** Does `count` jobs, each made only when it is due. `between` is told how many are done, and may throw to stop. */
  async perform(count: number, jobAt: (index: number) => Job, between?: (done: number) => void): Promise<Fields[]> {
    const [results, turn] = [[] as Fields[], new Turn()]
    while (results.length < count) {
      const jobs: Uint8Array[] = []
      while (jobs.length < Math.min(this.round, count - results.length)) {
        if (jobs.length > 0 && turn.isOver()) await turn.next()
        jobs.push(encodeFields(jobAt(results.length + jobs.length)))
      }
      results.push(...(await this.#run(jobs)).map(resultOf))
      between?.(results.length)
    }
    return results
  }

  async #run(jobs: Uint8Array[]): Promise<Uint8Array[]> {
    try {
      return await this.#pool(jobs)
    } catch (error) {
      throw wrap(error, 'INTERNAL', "The engine failed. It may be out of memory. See this error's cause.")
    } finally {
      // A job may hold a key.
      for (const job of jobs) job.fill(0)
    }
  }
}
