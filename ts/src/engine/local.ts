/** Engines that run on the calling thread. */

import { instantiate } from '../embedded/glue.js'
import type { EngineName } from '../types.js'
import { Driver } from './driver.js'
import type { Engine, Run } from './types.js'

export function localEngine(name: EngineName, createRun: () => Run): Engine {
  return { name, startParty: (settings, emit) => new Driver(createRun, settings, emit) }
}

/** Growing a new instance's memory makes V8 collect the whole heap, so used ones are kept briefly. */
const SPARE_MS = 10_000
const MOST_SPARES = 4

type Instance = ReturnType<typeof instantiate>

const spares = new Map<Instance, ReturnType<typeof setTimeout>>()

function keepSpare(instance: Instance): void {
  if (spares.size >= MOST_SPARES) return
  const timer = setTimeout(() => spares.delete(instance), SPARE_MS)
  timer.unref?.()
  spares.set(instance, timer)
}

/** A run has an instance to itself, so a trap harms no other. One that traps is never freed. */
function createWasmRun(module: WebAssembly.Module): Run {
  const instance = [...spares.keys()].pop() ?? instantiate(module)
  clearTimeout(spares.get(instance))
  spares.delete(instance)
  const run = new instance.Run()
  const free = run.free.bind(run)
  run.free = (): void => {
    free()
    keepSpare(instance)
  }
  return run
}

export function localWasmEngine(module: WebAssembly.Module): Engine {
  return localEngine('wasm', () => createWasmRun(module))
}
