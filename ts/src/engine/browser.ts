/** The engine of a browser: WebAssembly, in a Worker. */

import { wasmBase64 } from '../embedded/sessions/wasm.js'
import type { SessionOptions } from '../types.js'
import type { Engine } from './types.js'
import { refuseNative, wasmModule } from './wasm.js'
import { WorkerParty } from './worker-party.js'

export async function loadEngine(choice: SessionOptions['engine']): Promise<Engine> {
  refuseNative(choice)
  const module = await wasmModule(wasmBase64)
  return { name: 'wasm', startParty: (settings, emit) => new WorkerParty({ module, settings }, emit) }
}
