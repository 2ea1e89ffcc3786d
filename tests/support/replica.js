// A server process. It offers the directory saved at `file`, and intersects with `size` numbered items.

import { loadDirectory, serve } from 'hushset/node'
import { numbered } from './sets.js'

const { file, key, size = 0, ...options } = JSON.parse(process.argv[2])
const items = numbered(size)
const seen = { events: [], mostMemory: 0, mostWaiting: 0, mostSessions: 0 }
const server = await serve(
  {
    ...options,
    directory: file && (await loadDirectory(file, { key })),
    authorize: (token) => token,
    onError() {},
    onEvent: (event) => seen.events.push(event),
  },
  (session) => session.intersect(items, { protocol: 'kkrt' }),
)
setInterval(() => {
  const { memory, waiting, sessions } = server.load
  seen.mostMemory = Math.max(seen.mostMemory, memory)
  seen.mostWaiting = Math.max(seen.mostWaiting, waiting)
  seen.mostSessions = Math.max(seen.mostSessions, sessions)
}, 5)
const restingBytes = process.memoryUsage.rss()
process.on('message', () =>
  process.send({ ...seen, load: server.load, grownBytes: 1024 * process.resourceUsage().maxRSS - restingBytes }),
)
process.on('disconnect', () => process.exit())
process.send({ url: server.url })
