/** The workshop of Node: the addon's threads, or else WebAssembly in worker threads. */

import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { wasmBase64 } from '../embedded/directory/wasm.js'
import { workerSource } from '../embedded/directory/worker.js'
import { addonFor } from '../engine/addon.js'
import type { Helper } from '../engine/helpers.js'
import { wasmModule } from '../engine/wasm.js'
import { type EngineOptions, Workshop } from './workshop.js'
import { wasmWorkshops } from './workshop-wasm.js'

/** Gives a worker thread the three names that a browser's Worker has. */
const PRELUDE = `
  const self = {}, { parentPort } = require('node:worker_threads')
  const postMessage = (message, { transfer }) => parentPort.postMessage(message, transfer)
  parentPort.on('message', (data) => self.onmessage({ data }));
`

function startThread(source: string): Helper {
  const thread = new Worker(PRELUDE + source, { eval: true, execArgv: [] })
  const helper = {
    onmessage: null as ((event: { data: unknown }) => void) | null,
    onerror: null as ((event: Event) => void) | null,
    postMessage: (message: unknown) => thread.postMessage(message),
    terminate: () => void thread.terminate(),
  }
  thread.on('message', (data) => helper.onmessage?.({ data })).on('error', () => helper.onerror?.(new Event('error')))
  // While it has a job, the pool's timer keeps the process alive.
  thread.unref()
  return helper as Helper
}

const wasmWorkshop = wasmWorkshops(() => startThread(workerSource))

export async function openWorkshop({ engine, threads = availableParallelism() }: EngineOptions): Promise<Workshop> {
  const addon = addonFor(engine)
  if (!addon) return wasmWorkshop(await wasmModule(wasmBase64), threads)
  return new Workshop('native', threads, (jobs) => addon.performDirectoryJobs(jobs, threads))
}
