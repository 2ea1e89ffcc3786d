/** A pool of independent Workers. They share no memory, so a page needs no special headers. */

import { Turn } from '../turns.js'
import { Spares } from './spares.js'
import type { Pool } from './types.js'

export type HelperMessage = { helperModule: WebAssembly.Module } | { job: Uint8Array }

/** A helper has its next job already queued, so it never waits for the session's thread. */
const JOBS_IN_FLIGHT = 2

/** A job takes milliseconds. A helper that is silent for this long has died without saying so. */
const PATIENCE_MS = 30_000

/** More than this gains little, and each helper costs a page some megabytes. */
const MOST_THREADS_IN_A_PAGE = 8

export function browserThreads(): number {
  return Math.min(globalThis.navigator?.hardwareConcurrency ?? 1, MOST_THREADS_IN_A_PAGE)
}

export type Helper = Pick<Worker, 'onmessage' | 'onerror' | 'terminate'> & { postMessage(message: HelperMessage): void }

export type Instantiate = (module: WebAssembly.Module) => { performJob(job: Uint8Array): Uint8Array }

/** The helpers of one WebAssembly module. */
export class Crew {
  readonly #instantiate: Instantiate
  readonly #start: () => Helper
  readonly #spares = new Spares<Helper>(256, (helper) => helper.terminate())
  #canStart = true
  #own: ReturnType<Instantiate> | undefined

  /** `start` gives a Worker that will call `becomeHelper`. */
  constructor(instantiate: Instantiate, start: () => Helper) {
    this.#instantiate = instantiate
    this.#start = start
  }

  pool(module: WebAssembly.Module, threads: number): Pool {
    const hire = (): Helper => {
      const spare = this.#spares.take()
      if (spare) return spare
      const helper = this.#start()
      helper.postMessage({ helperModule: module })
      return helper
    }
    return async (jobs) => {
      try {
        if (this.#canStart)
          return await shareOut(Array.from({ length: Math.min(threads, jobs.length) }, hire), jobs, this.#spares)
      } catch {
        this.#canStart = false
      }
      return await this.#performHere(module, jobs)
    }
  }

  /** Not every page may start a Worker, and not every browser lets a Worker start others. */
  async #performHere(module: WebAssembly.Module, jobs: Uint8Array[]): Promise<Uint8Array[]> {
    const [own, turn, results] = [this.#own ?? this.#instantiate(module), new Turn(), [] as Uint8Array[]]
    // An instance that traps is not put back.
    this.#own = undefined
    await turn.next()
    for (const job of jobs) {
      if (turn.isOver()) await turn.next()
      results.push(own.performJob(job))
    }
    this.#own = own
    return results
  }
}

async function shareOut(helpers: Helper[], jobs: Uint8Array[], spares: Spares<Helper>): Promise<Uint8Array[]> {
  const results: Uint8Array[] = []
  let next = 0
  const employ = (worker: Helper): Promise<void> =>
    new Promise((resolve, reject) => {
      const taken: number[] = []
      let timer: ReturnType<typeof setTimeout> | undefined
      const giveUp = (): void => {
        clearTimeout(timer)
        worker.terminate()
        reject(new Error('a helper failed'))
      }
      const topUp = (): void => {
        clearTimeout(timer)
        // The last jobs are not queued behind others, or one helper could take them while another idles.
        const most = jobs.length - next > helpers.length ? JOBS_IN_FLIGHT : 1
        while (taken.length < most && next < jobs.length) {
          worker.postMessage({ job: jobs[next] as Uint8Array })
          taken.push(next++)
        }
        if (taken.length > 0) {
          timer = setTimeout(giveUp, PATIENCE_MS)
        } else {
          spares.keep(worker)
          resolve()
        }
      }
      worker.onmessage = ({ data }: MessageEvent<Uint8Array>): void => {
        results[taken.shift() as number] = data
        topUp()
      }
      worker.onerror = (event): void => {
        event.preventDefault()
        giveUp()
      }
      topUp()
    })
  await Promise.all(helpers.map(employ))
  return results
}

/** Turns this Worker into a helper. */
export function becomeHelper({ performJob }: ReturnType<Instantiate>): void {
  self.onmessage = ({ data }: MessageEvent<{ job: Uint8Array }>): void => {
    const result = performJob(data.job)
    data.job.fill(0)
    postMessage(result, { transfer: [result.buffer] })
  }
}

/** The whole script of a Worker that is only ever a helper. */
export function awaitModule(instantiate: Instantiate): void {
  self.onmessageerror = refuseMessage
  self.onmessage = ({ data }: MessageEvent<{ helperModule: WebAssembly.Module }>): void =>
    becomeHelper(instantiate(data.helperModule))
}

/** Where a module cannot be passed to a Worker, its starter must hear of it, and then does the work itself. */
export function refuseMessage(): never {
  throw new Error('a message could not be read')
}

const scriptUrls = new Map<string, string>()

/** Starts a Worker from a script that the bundle carries inline. */
export function startInlineWorker(source: string): Worker {
  const url = scriptUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))
  scriptUrls.set(source, url)
  return new Worker(url, { name: 'hushset' })
}
