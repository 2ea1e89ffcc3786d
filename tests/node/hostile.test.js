// A server in its own process, against peers that announce huge sets, flood, trickle or stall, and over many sessions.

import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { connect } from 'hushset'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { relay } from '../support/proxy.js'
import { startReplica } from '../support/services.js'
import { closedAfterTest, failure } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const IDLE = { sessions: 0, waiting: 0, memory: 0 }
/** The frame of that name, which has no payload. */
const ALIVE = Buffer.from('fc00000003ffffff7f498d46', 'hex')
const ALIVE_KIND = ALIVE[0]

async function ask(url, items, options, token = 'guest') {
  const session = await connect(url, { token })
  return await session.intersect(items, options).finally(() => session.close())
}

/** Runs honest clients one after another until `work` settles, and gives what it does. */
async function amidOthers(url, work) {
  let [isOver, served] = [false, 0]
  const others = (async () => {
    for (; !isOver || served === 0; served++) expect((await ask(url, numbered(5, 97), {}, 'honest')).size).toBe(3)
  })()
  const [outcome] = await Promise.all([work.finally(() => (isOver = true)), others])
  return outcome
}

/** A real client, whose bytes after the first `honestBytes` go to `misbehave(socket, bytes)` and no further. */
async function turncoat(url, honestBytes, misbehave, items = numbered(2000)) {
  const proxy = closedAfterTest(
    await relay(url, (bytes, { side, offset, onward }) => {
      if (side === 1 || offset + bytes.length <= honestBytes) return bytes
      if (offset <= honestBytes) {
        onward.send(bytes.subarray(0, honestBytes - offset))
        misbehave(onward, bytes.subarray(honestBytes - offset))
      }
    }),
  )
  return await failure(ask(proxy.url, items))
}

async function repeatedly(socket, ms, next) {
  while (socket.readyState === WebSocket.OPEN) {
    await new Promise((sent) => socket.send(next(), sent))
    await sleep(ms)
  }
}

async function expectUnharmed(server) {
  await vi.waitFor(async () => expect((await server.report()).load).toEqual(IDLE), 5000)
  expect((await server.report()).grownBytes).toBeLessThan(150e6)
}

test('a huge announcement is refused before anything is allocated for it', async () => {
  const server = await startReplica({ size: 100, maxMemory: 64 << 20 })
  const error = await amidOthers(server.url, failure(ask(server.url, ['a'], { padTo: 2 ** 24 })))
  expect([error.code, error.remote]).toEqual(['LIMIT_EXCEEDED', true])
  await expectUnharmed(server)
})

test.each([
  ['keep-alives', Buffer.concat(Array(80_000).fill(ALIVE))],
  ['noise', Buffer.alloc(1 << 20, 0xf9)],
])('a flood of %s is refused', async (_, message) => {
  const server = await startReplica({ size: 100, maxMemory: 64 << 20 })
  // The flood starts after the client's opening frame.
  const proxy = closedAfterTest(
    await relay(server.url, (bytes, { side, offset, onward }) => {
      if (side === 1 || offset === 0) return bytes
      void repeatedly(onward, 0, () => message)
    }),
  )
  expect((await amidOthers(server.url, failure(ask(proxy.url, ['a'])))).code).toBe('PEER_MISBEHAVED')
  await expectUnharmed(server)
})

test('a message past the limit of one is refused unread', async () => {
  const server = await startReplica({ size: 100, maxMemory: 64 << 20 })
  const socket = new WebSocket(server.url).on('error', () => {})
  await once(socket, 'open')
  socket.send(Buffer.alloc(200 << 20))
  await amidOthers(server.url, once(socket, 'close'))
  await expectUnharmed(server)
})

test.each([5, 30_000])('bytes that trickle from the offset %i are a timeout', async (honestBytes) => {
  const server = await startReplica({ size: 100, timeoutMs: 1000, handshakeMs: 1000 })
  const trickle = (socket, bytes) => {
    let sent = 0
    void repeatedly(socket, 100, () => bytes.subarray(sent, ++sent))
  }
  expect((await amidOthers(server.url, turncoat(server.url, honestBytes, trickle))).code).toBe('TIMEOUT')
  await expectUnharmed(server)
})

test('a peer that stalls with signs of life loses its memory to one that waits', async () => {
  const server = await startReplica({ size: 20_000, timeoutMs: 1000, maxMemory: 16 << 20, handshakeMs: 600_000 })
  let isStalling = false
  const proxy = closedAfterTest(
    await relay(server.url, (bytes, { side, onward }) => {
      // Its first long message comes once it has been admitted.
      if (side === 0 && bytes.length > 1000 && !isStalling) {
        isStalling = true
        void repeatedly(onward, 100, () => ALIVE)
      }
      return side === 0 && isStalling && bytes[0] !== ALIVE_KIND ? undefined : bytes
    }),
  )
  const stalled = failure(ask(proxy.url, ['a'], { padTo: 500_000 }))
  onTestFinished(() => stalled)
  await vi.waitFor(() => expect(isStalling).toBe(true), 20_000)
  expect((await ask(server.url, numbered(3), {}, 'honest')).size).toBe(3)
  expect((await stalled).code).toBe('RATE_LIMITED')
})

test.each(['native', 'wasm'])(
  'on %s, 2,000 sessions, a third of which fail, leave no memory, thread or socket behind',
  async (engine) => {
    const server = await startReplica({ size: 4, engine, protocol: 'dh' })
    const cutter = closedAfterTest(await relay(server.url, (bytes, { offset, cut }) => (offset > 300 ? cut() : bytes)))
    const garbler = closedAfterTest(
      await relay(server.url, (bytes, { offset }) => (offset > 100 ? bytes.reverse() : bytes)),
    )
    const cancelled = () => {
      const controller = new AbortController()
      return ask(server.url, ['a'], {
        signal: controller.signal,
        onProgress: ({ phase }) => phase === 'hash' && controller.abort(),
      })
    }
    const faults = [
      () => ask(cutter.url, numbered(40)),
      () => ask(garbler.url, ['a']),
      () => ask(server.url, ['a'], { reveal: 'both' }),
      () => ask(server.url, [5]),
      cancelled,
    ]
    const one = async (number) => {
      if (number % 3 === 0) await failure(faults[number % faults.length]())
      else expect((await ask(server.url, numbered(3, 2))).size).toBe(2)
    }
    const remainsAfter = async (count) => {
      for (let first = 0; first < count; first += 10)
        await Promise.all(Array.from({ length: 10 }, (_, i) => one(first + i)))
      await vi.waitFor(async () => expect((await server.report()).load).toEqual(IDLE), 5000)
      // Sockets close a moment after their sessions end.
      await sleep(500)
      return (await server.report()).remains
    }
    const [before, after] = [await remainsAfter(500), await remainsAfter(2000)]
    expect([after.resources, after.descriptors, after.threads]).toEqual([
      before.resources,
      before.descriptors,
      before.threads,
    ])
    // The server's log of events takes about a megabyte. A session's objects are some tens of kilobytes.
    expect(after.heldBytes - before.heldBytes).toBeLessThan(3e6)
    expect(after.residentBytes - before.residentBytes).toBeLessThan(60e6)
  },
  180_000,
)
