/** The native addon, loaded on first use. */

import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { HushsetError } from '../errors.js'
import type { SessionOptions } from '../types.js'
import type { Run } from './types.js'

type PerformJobs = (jobs: Uint8Array[], threads: number) => Promise<Uint8Array[]>

interface Addon {
  Run: new () => Run
  Desk: new () => { perform(job: Uint8Array, threads: number): Promise<Uint8Array> }
  performJobs: PerformJobs
  performDirectoryJobs: PerformJobs
}

let loaded: Addon | { cause: unknown } | undefined

/** A bundler would try to follow a `require`, and fail the build. This way it at worst leaves the addon behind. */
function load(): Addon | { cause: unknown } {
  try {
    const module = { exports: {} }
    process.dlopen(
      module,
      join(dirname(fileURLToPath(import.meta.url)), '..', 'native', `${process.platform}-${process.arch}.node`),
    )
    return module.exports as Addon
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
