/** The homomorphic module itself. Only `load.ts` imports this, so a bundler gives it a file of its own. */

import { wasmBase64 } from '../embedded/fhe/wasm.js'
import { workerSource } from '../embedded/fhe/worker.js'
import type { Helper } from '../engine/helpers.js'
import type { OpenDesk } from '../engine/types.js'
import { wasmModule } from '../engine/wasm.js'
import { wasmDesks } from './wasm-desks.js'

let open: OpenDesk | undefined

export async function inlineDesks(start: (source: string) => Helper): Promise<OpenDesk> {
  const module = await wasmModule(wasmBase64)
  open ??= wasmDesks(module, () => start(workerSource))
  return open
}
