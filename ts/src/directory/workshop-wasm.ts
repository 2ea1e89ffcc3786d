/** Workshops that run WebAssembly in Workers. */

import { instantiate } from '../embedded/directory/glue.js'
import { wasmBase64 } from '../embedded/directory/wasm.js'
import { workerSource } from '../embedded/directory/worker.js'
import { Crew, type Helper } from '../engine/helpers.js'
import { wasmModule } from '../engine/wasm.js'
import { ignore } from '../errors.js'
import { Workshop } from './workshop.js'

let crew: Crew | undefined
/** One round runs at a time, or many callers would start many Workers. */
let last: Promise<unknown> = Promise.resolve()

export async function wasmWorkshop(threads: number, startWorker: (source: string) => Helper): Promise<Workshop> {
  crew ??= new Crew(instantiate, () => startWorker(workerSource))
  const pool = crew.pool(await wasmModule(wasmBase64), threads)
  return new Workshop('wasm', threads, (jobs) => {
    const results = last.then(() => pool(jobs))
    last = results.then(ignore, ignore)
    return results
  })
}
