/** Workshops that run WebAssembly in Workers. */

import { instantiate } from '../embedded/directory/glue.js'
import { Crew, type Helper } from '../engine/helpers.js'
import { ignore } from '../errors.js'
import { Workshop } from './workshop.js'

/** The workshops that it gives share their Workers. */
export function wasmWorkshops(startWorker: () => Helper): (module: WebAssembly.Module, threads: number) => Workshop {
  const crew = new Crew(instantiate, startWorker)
  // One round runs at a time, or many callers would start many Workers.
  let last: Promise<unknown> = Promise.resolve()
  return (module, threads) => {
    const pool = crew.pool(module, threads)
    return new Workshop('wasm', threads, (jobs) => {
      const results = last.then(() => pool(jobs))
      last = results.then(ignore, ignore)
      return results
    })
  }
}
