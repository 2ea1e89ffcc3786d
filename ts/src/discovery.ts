/** `hushset/discovery`, for browsers and every runtime but Node. Importing it does nothing. */

import { wasmWorkshops } from './directory/workshop-wasm.js'
import { type OpenDirectory, opener } from './discovery/remote.js'
import { wasmBase64 } from './embedded/directory/wasm.js'
import { workerSource } from './embedded/directory/worker.js'
import { browserThreads, startInlineWorker } from './engine/helpers.js'
import { refuseNative, wasmModule } from './engine/wasm.js'
import { openInlineDesk } from './fhe/load.js'

export type * from './discovery/types.js'
export { type ErrorCode, HushsetError } from './errors.js'

const wasmWorkshop = wasmWorkshops(() => startInlineWorker(workerSource))

export const openDirectory: OpenDirectory = opener(async ({ engine, threads = browserThreads() }) => {
  refuseNative(engine)
  return {
    workshop: wasmWorkshop(await wasmModule(wasmBase64), threads),
    openDesk: () => openInlineDesk(startInlineWorker),
  }
})
