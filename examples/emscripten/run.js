// Starts a Node party, and runs the C program against it.

import { serve } from 'hushset/node'
import { WebSocket } from 'ws'

// Node 20 has none of its own.
globalThis.WebSocket ??= /** @type {never} */ (WebSocket)

const users = Array.from({ length: 20_000 }, (_, index) => `user${index}@example.com`)
const server = await serve({}, async (session) => {
  const { stats } = await session.intersect(users)
  console.error(`The server ran ${stats.protocol} with a peer of ${stats.peerSize} items.`)
  void server.close()
})

const { default: main } = await import(new URL('build/main.js', import.meta.url).href)
await main({ arguments: [server.url, 'user7@example.com', 'stranger@example.com', 'user19999@example.com'] })
