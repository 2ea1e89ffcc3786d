/** `hushset/discovery`, for browsers and every runtime but Node. Importing it does nothing. */

import { wasmWorkshop } from './directory/workshop-wasm.js'
import { type OpenDirectory, opener } from './discovery/remote.js'
import { browserThreads, startInlineWorker } from './engine/helpers.js'
import { refuseNative } from './engine/wasm.js'

export type * from './discovery/types.js'
export { type ErrorCode, HushsetError } from './errors.js'

export const openDirectory: OpenDirectory = opener(({ engine, threads = browserThreads() }) => {
  refuseNative(engine)
  return wasmWorkshop(threads, startInlineWorker)
})
