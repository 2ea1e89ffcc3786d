/**
 * A browser's pool: independent Workers, started by a session's own Worker from the same script.
 * They share no memory, so a page needs no special headers.
 */

import { instantiate } from '../embedded/glue.js'
import { Turn } from '../turns.js'
import { Spares } from './spares.js'
import type { Pool } from './types.js'

export type HelperMessage = { helperModule: WebAssembly.Module } | { job: Uint8Array }

/** A helper has its next job already queued, so it never waits for the session's thread. */
const JOBS_IN_FLIGHT = 2

/** A job takes milliseconds. A helper that is silent for this long has died without saying so. */
const PATIENCE_MS = 30_000

const spares = /* @__PURE__ */ new Spares<Worker>(256, (worker) => worker.terminate())
let canStartHelpers = true

export function helperPool(module: WebAssembly.Module, threads: number): Pool {
  let own: ReturnType<typeof instantiate> | undefined
  return async (jobs) => {
    if (canStartHelpers) {
      try {
        return await shareOut(module, jobs, Math.min(threads, jobs.length))
      } catch {
        canStartHelpers = false
      }
    }
    // Not every browser lets a Worker start others.
    own ??= instantiate(module)
    const [{ performJob }, turn, results] = [own, new Turn(), [] as Uint8Array[]]
    for (const job of jobs) {
      results.push(performJob(job))
      if (turn.isOver()) await turn.next()
    }
    return results
  }
}

function startHelper(helperModule: WebAssembly.Module): Worker {
  const worker = new Worker(self.location.href, { name: 'hushset helper' })
  worker.postMessage({ helperModule } satisfies HelperMessage)
  return worker
}

async function shareOut(module: WebAssembly.Module, jobs: Uint8Array[], count: number): Promise<Uint8Array[]> {
  const results: Uint8Array[] = []
  let next = 0
  const employ = (worker: Worker): Promise<void> =>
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
        while (taken.length < JOBS_IN_FLIGHT && next < jobs.length) {
          worker.postMessage({ job: jobs[next] as Uint8Array } satisfies HelperMessage)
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
  await Promise.all(Array.from({ length: count }, () => employ(spares.take() ?? startHelper(module))))
  return results
}

/** Turns this Worker into a helper. */
export function becomeHelper(module: WebAssembly.Module): void {
  const { performJob } = instantiate(module)
  self.onmessage = ({ data }: MessageEvent<{ job: Uint8Array }>): void => {
    const result = performJob(data.job)
    data.job.fill(0)
    postMessage(result, { transfer: [result.buffer] })
  }
}
