/** The engine of a browser: WebAssembly, in a Worker. */

import { HushsetError } from '../errors.js'
import type { SessionOptions } from '../types.js'
import type { Engine } from './types.js'
import { wasmModule } from './wasm.js'
import { WorkerParty } from './worker-party.js'

export async function loadEngine(choice: SessionOptions['engine']): Promise<Engine> {
  if (choice === 'native') {
    throw new HushsetError('UNSUPPORTED', "The native engine runs only in Node. Use engine: 'auto'.")
  }
  const module = await wasmModule()
  return { name: 'wasm', startParty: (settings, emit) => new WorkerParty({ module, settings }, emit) }
}
