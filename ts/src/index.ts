/** `hushset`, for browsers and every runtime but Node. Importing it does nothing. */

import { loadEngine } from './engine/browser.js'
import { type Openers, openers } from './session/open.js'
import { dial } from './transport/socket.js'

export { type ErrorCode, HushsetError } from './errors.js'
export type * from './types.js'

export const { connect, openSession, pair }: Openers = openers({ loadEngine, dial })
