/** Engines that run on the calling thread. */

import { instantiate } from '../embedded/sessions/glue.js'
import type { EngineName } from '../types.js'
import { Driver } from './driver.js'
import { Spares } from './spares.js'
import type { Engine, Pool, Run } from './types.js'

/** Gives the pool for a party that may use this many threads, or for the default if not told. */
type PoolSource = (threads: number | undefined) => Pool | undefined

export function localEngine(name: EngineName, createRun: () => Run, poolFor?: PoolSource): Engine {
  return { name, startParty: (settings, emit) => new Driver(createRun, settings, emit, poolFor?.(settings.threads)) }
}

/** Growing a new instance's memory makes V8 collect the whole heap, so used ones are kept briefly. */
const spares = /* @__PURE__ */ new Spares<ReturnType<typeof instantiate>>(4)

/** A run has an instance to itself, so a trap harms no other. One that traps is never freed. */
function createWasmRun(module: WebAssembly.Module): Run {
  const instance = spares.take() ?? instantiate(module)
  const run = new instance.Run()
  const free = run.free.bind(run)
  run.free = (): void => {
    free()
    spares.keep(instance)
  }
  return run
}

export function localWasmEngine(module: WebAssembly.Module, poolFor?: PoolSource): Engine {
  return localEngine('wasm', () => createWasmRun(module), poolFor)
}
