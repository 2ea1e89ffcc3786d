/** `hushset`, as the `node` export condition resolves it. */

import { loadEngine } from './engine/node.js'
import { type Openers, openers } from './session/open.js'
import { dial } from './transport/node-socket.js'

export { type ErrorCode, HushsetError } from './errors.js'
export type * from './types.js'

export const { connect, openSession, pair }: Openers = openers({ loadEngine, dial })
