/** `hushset/node`: the server party. */

export { type ErrorCode, HushsetError } from './errors.js'
export type { Handler, ServeOptions, Server } from './server/options.js'
export { serve } from './server/serve.js'
