/** The engines of Node: the addon where it loads, and otherwise WebAssembly. */

import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import { HushsetError } from '../errors.js'
import type { SessionOptions } from '../types.js'
import { localEngine, localWasmEngine } from './local.js'
import type { Engine, Run } from './types.js'
import { wasmModule } from './wasm.js'

type Addon =
  { Run: new () => Run; performJobs(jobs: Uint8Array[], threads: number): Promise<Uint8Array[]> } | { cause: unknown }

let addon: Addon | undefined

function loadAddon(): Addon {
  try {
    return createRequire(import.meta.url)(`../native/${process.platform}-${process.arch}.node`) as Addon
  } catch (cause) {
    return { cause }
  }
}

export async function loadEngine(choice: SessionOptions['engine']): Promise<Engine> {
  if (choice !== 'wasm') {
    addon ??= loadAddon()
    if ('Run' in addon) {
      const { Run, performJobs } = addon
      return localEngine(
        'native',
        () => new Run(),
        (threads) => (jobs) => performJobs(jobs, threads ?? availableParallelism()),
      )
    }
    if (choice === 'native') {
      const message = `The native addon did not load on ${process.platform}-${process.arch}. Use engine: 'auto'.`
      throw new HushsetError('UNSUPPORTED', message, addon)
    }
  }
  return localWasmEngine(await wasmModule())
}
