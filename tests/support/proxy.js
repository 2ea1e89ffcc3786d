// A WebSocket relay on loopback, which can watch, change or cut what passes.

import { once } from 'node:events'
import { WebSocket, WebSocketServer } from 'ws'

export async function listenForSockets(onClient) {
  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' })
  server.on('connection', (client) => onClient(client.on('error', () => {})))
  await once(server, 'listening')
  const close = () => {
    for (const client of server.clients) client.terminate()
    server.close()
  }
  return { url: `ws://127.0.0.1:${server.address().port}`, close }
}

/**
 * `alter(bytes, { side, offset, cut, onward })` gives what to pass on, or nothing. Side 0 is the client,
 * and `offset` counts what that side has sent before. `onward` is the socket that it goes to.
 */
export function relay(target, alter) {
  return listenForSockets((client) => {
    const sockets = [client, new WebSocket(target).on('error', () => {})]
    client.pause()
    sockets[1].on('open', () => client.resume())
    const cut = () => {
      for (const socket of sockets) socket.terminate()
    }
    for (const [side, socket] of sockets.entries()) {
      let offset = 0
      socket.on('close', () => sockets[1 - side].close())
      socket.on('message', (bytes) => {
        const altered = alter(bytes, { side, offset, cut, onward: sockets[1 - side] })
        offset += bytes.length
        if (altered) sockets[1 - side].send(altered)
      })
    }
  })
}
