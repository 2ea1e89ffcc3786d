/** Desks from a homomorphic module that the caller supplies. */

import { stamp } from '../embedded/fhe/stamp.js'
import type { OpenDesk } from '../engine/types.js'
import { wasmDesks } from '../fhe/wasm-desks.js'
import { supply } from './supply.js'
import type { InitOptions } from './types.js'

export function suppliedDesks(
  { fheWasm, fheWorkerUrl }: InitOptions,
  read?: Parameters<typeof supply>[3],
): OpenDesk | undefined {
  if (fheWasm === undefined) return undefined
  const { init, take } = supply('fhe.wasm', stamp, ({ module, startWorker }) => wasmDesks(module, startWorker), read)
  let loading: Promise<void> | undefined
  return async () => {
    loading ??= init(fheWasm, { workerUrl: fheWorkerUrl })
    // A fetch that failed is tried again next time.
    await loading.catch((error) => {
      loading = undefined
      throw error
    })
    return (await take(undefined))()
  }
}
