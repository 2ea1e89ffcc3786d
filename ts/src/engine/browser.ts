/** The engine of a browser: WebAssembly, in a Worker. */

import { wasmBase64 } from '../embedded/sessions/wasm.js'
import { workerSource } from '../embedded/sessions/worker.js'
import { openInlineDesk } from '../fhe/load.js'
import type { SessionOptions } from '../types.js'
import { startInlineWorker } from './helpers.js'
import type { Engine } from './types.js'
import { refuseNative, wasmModule } from './wasm.js'
import { spareWorkers, workerEngine } from './worker-party.js'

const spares = /* @__PURE__ */ spareWorkers()

export async function loadEngine(choice: SessionOptions['engine']): Promise<Engine> {
  refuseNative(choice)
  const engine = workerEngine(await wasmModule(wasmBase64), () => startInlineWorker(workerSource), spares)
  return { ...engine, openDesk: () => openInlineDesk(startInlineWorker) }
}
