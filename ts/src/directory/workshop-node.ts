/** The workshop of Node: the addon's threads, or else WebAssembly in worker threads. */

import { availableParallelism } from 'node:os'
import { wasmBase64 } from '../embedded/directory/wasm.js'
import { workerSource } from '../embedded/directory/worker.js'
import { addonFor } from '../engine/addon.js'
import { startThread } from '../engine/thread.js'
import { wasmModule } from '../engine/wasm.js'
import { type EngineOptions, Workshop } from './workshop.js'
import { wasmWorkshops } from './workshop-wasm.js'

const wasmWorkshop = wasmWorkshops(() => startThread(workerSource))

export async function openWorkshop({ engine, threads = availableParallelism() }: EngineOptions): Promise<Workshop> {
  const addon = addonFor(engine)
  if (!addon) return wasmWorkshop(await wasmModule(wasmBase64), threads)
  return new Workshop('native', threads, (jobs) => addon.performDirectoryJobs(jobs, threads))
}
