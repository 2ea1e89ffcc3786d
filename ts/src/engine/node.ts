/** The engines of Node: the addon where it loads, and otherwise WebAssembly. */

import { availableParallelism } from 'node:os'
import { wasmBase64 } from '../embedded/sessions/wasm.js'
import type { SessionOptions } from '../types.js'
import { addonFor } from './addon.js'
import { localEngine, localWasmEngine } from './local.js'
import type { Engine } from './types.js'
import { wasmModule } from './wasm.js'

export async function loadEngine(choice: SessionOptions['engine']): Promise<Engine> {
  const addon = addonFor(choice)
  if (!addon) return localWasmEngine(await wasmModule(wasmBase64))
  return localEngine(
    'native',
    () => new addon.Run(),
    (threads) => (jobs) => addon.performJobs(jobs, threads ?? availableParallelism()),
  )
}
