// A server process. It offers the directory saved at `file`, and intersects with `size` numbered items.

import { existsSync, readdirSync } from 'node:fs'
import { loadDirectory, serve } from 'hushset/node'
import { numbered } from './sets.js'

const { file, key, size = 0, protocol = 'kkrt', ...options } = JSON.parse(process.argv[2])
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
  (session) => session.intersect(items, { protocol }),
)
// The system's own peak would include that of the process which started this one.
let mostBytes = 0
setInterval(() => {
  const { memory, waiting, sessions } = server.load
  mostBytes = Math.max(mostBytes, process.memoryUsage.rss())
  seen.mostMemory = Math.max(seen.mostMemory, memory)
  seen.mostWaiting = Math.max(seen.mostWaiting, waiting)
  seen.mostSessions = Math.max(seen.mostSessions, sessions)
}, 5)

/** What is still held after a collection. Only Linux lists a process's threads. */
function remains() {
  globalThis.gc()
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage()
  return {
    heldBytes: heapUsed + arrayBuffers,
    residentBytes: rss,
    resources: process.getActiveResourcesInfo().sort(),
    descriptors: readdirSync('/dev/fd').length,
    threads: existsSync('/proc/self/task') ? readdirSync('/proc/self/task').length : undefined,
  }
}

const restingBytes = process.memoryUsage.rss()
process.on('message', () =>
  process.send({
    ...seen,
    load: server.load,
    remains: remains(),
    grownBytes: mostBytes - restingBytes,
  }),
)
process.on('disconnect', () => process.exit())
process.send({ url: server.url })
