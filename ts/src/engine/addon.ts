/** The native addon, loaded on first use. */

import { createRequire } from 'node:module'
import { HushsetError } from '../errors.js'
import type { SessionOptions } from '../types.js'
import type { Run } from './types.js'

type PerformJobs = (jobs: Uint8Array[], threads: number) => Promise<Uint8Array[]>

interface Addon {
  Run: new () => Run
  performJobs: PerformJobs
  performDirectoryJobs: PerformJobs
}

let loaded: Addon | { cause: unknown } | undefined

function load(): Addon | { cause: unknown } {
  try {
    return createRequire(import.meta.url)(`../native/${process.platform}-${process.arch}.node`) as Addon
  } catch (cause) {
    return { cause }
  }
}

/** Gives nothing if WebAssembly is to be used instead. */
export function addonFor(choice: SessionOptions['engine']): Addon | undefined {
  if (choice === 'wasm') return undefined
  loaded ??= load()
  if ('Run' in loaded) return loaded
  if (choice !== 'native') return undefined
  const message = `The native addon did not load on ${process.platform}-${process.arch}. Use engine: 'auto'.`
  throw new HushsetError('UNSUPPORTED', message, loaded)
}
