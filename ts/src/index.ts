/** `hushset`, for browsers and every runtime but Node. Importing it does nothing. */

import { loadEngine } from './engine/browser.js'
import { type Openers, openers } from './session/open.js'
import { type Socket, socketTransport } from './transport/socket.js'
import type { Transport } from './transport/types.js'

export { type ErrorCode, HushsetError } from './errors.js'
export type * from './types.js'

function dial(url: string): Transport {
  const socket = new WebSocket(url)
  socket.binaryType = 'arraybuffer'
  return socketTransport(socket as unknown as Socket)
}

export const { connect, openSession, pair }: Openers = openers({ loadEngine, dial })
