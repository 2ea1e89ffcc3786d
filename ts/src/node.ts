/** `hushset/node`: the server party, and directories for contact discovery. */

export { buildDirectory, loadDirectory } from './directory/directory.js'
export { generateKey } from './directory/key.js'
export type * from './directory/types.js'
export { type ErrorCode, HushsetError } from './errors.js'
export { serve } from './server/serve.js'
export type * from './server/types.js'
