/** `hushset/discovery/slim`: `openDirectory`, with no WebAssembly or Worker script inside. */

import { wasmWorkshops } from '../directory/workshop-wasm.js'
import { type OpenDirectory, opener } from '../discovery/remote.js'
import { stamp } from '../embedded/directory/stamp.js'
import { browserThreads } from '../engine/helpers.js'
import { suppliedDesks } from './desks.js'
import { supply } from './supply.js'
import type { Init } from './types.js'

export type * from '../discovery/types.js'
export { type ErrorCode, HushsetError } from '../errors.js'
export type * from './types.js'

const supplied = supply('discovery.wasm', stamp, ({ module, startWorker }, options) => ({
  module,
  open: wasmWorkshops(startWorker),
  openDesk: suppliedDesks(options),
}))

export const init: Init = supplied.init

export const openDirectory: OpenDirectory = opener(async ({ engine, threads = browserThreads() }) => {
  const { module, open, openDesk } = await supplied.take(engine)
  return { workshop: open(module, threads), openDesk }
})
