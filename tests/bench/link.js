// A TCP relay on loopback that behaves as a link of a given rate and round trip.

import { once } from 'node:events'
import { connect, createServer } from 'node:net'

export const LINKS = {
  fast: { name: 'a LAN', bitsPerSecond: 1e9, roundTripMs: 1 },
  slow: { name: '50 Mbit/s', bitsPerSecond: 50e6, roundTripMs: 80 },
}

/** Bytes leave one after another at the rate, and arrive half a round trip later. */
function shape(from, to, { bitsPerSecond, roundTripMs }) {
  const queue = []
  let [freeAt, timer] = [0, undefined]
  const deliver = () => {
    while (queue.length > 0 && queue[0].at <= performance.now()) to.write(queue.shift().bytes)
    timer = queue.length > 0 ? setTimeout(deliver, queue[0].at - performance.now()) : undefined
  }
  from.on('data', (bytes) => {
    freeAt = Math.max(freeAt, performance.now()) + (8000 * bytes.length) / bitsPerSecond
    queue.push({ bytes, at: freeAt + roundTripMs / 2 })
    if (!timer) deliver()
  })
  from.on('error', () => {}).on('close', () => to.destroy())
}

export async function shaped(url, link) {
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: new URL(url).port, host: '127.0.0.1', noDelay: true })
    shape(client, upstream, link)
    shape(upstream, client, link)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `ws://127.0.0.1:${server.address().port}`, close: () => server.close() }
}
