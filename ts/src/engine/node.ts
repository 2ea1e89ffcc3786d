/** The engines of Node: the addon where it loads, and otherwise WebAssembly. */

import { availableParallelism } from 'node:os'
import { wasmBase64 } from '../embedded/sessions/wasm.js'
import { nodeDesks } from '../fhe/node-desks.js'
import type { SessionOptions } from '../types.js'
import { addonFor } from './addon.js'
import { localEngine, localWasmEngine } from './local.js'
import type { Engine } from './types.js'
import { wasmModule } from './wasm.js'

export async function loadEngine(choice: SessionOptions['engine']): Promise<Engine> {
  const addon = addonFor(choice)
  const engine = addon
    ? localEngine(
        'native',
        () => new addon.Run(),
        (threads) => (jobs) => addon.performJobs(jobs, threads ?? availableParallelism()),
      )
    : localWasmEngine(await wasmModule(wasmBase64))
  return { ...engine, openDesk: nodeDesks(choice) }
}
