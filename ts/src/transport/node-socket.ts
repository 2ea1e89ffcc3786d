/** WebSockets in Node, from `ws`. */

import { WebSocket } from 'ws'
import { type Socket, socketTransport } from './socket.js'
import { MAX_BACKLOG, type Transport } from './types.js'

/** Hushset's own messages stay under a third of this size, and are too random to compress. */
export const SOCKET_OPTIONS = { maxPayload: 1 << 20, perMessageDeflate: false } as const

export function nodeTransport(socket: WebSocket): Transport {
  // `ws` answers every ping, so a peer that pings and never reads would fill our memory.
  socket.on('ping', () => {
    if (socket.bufferedAmount > MAX_BACKLOG) socket.terminate()
  })
  return socketTransport(socket as unknown as Socket)
}

export function dial(url: string): Transport {
  return nodeTransport(new WebSocket(url, SOCKET_OPTIONS))
}
