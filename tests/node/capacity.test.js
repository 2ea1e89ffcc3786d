// A server's limits, its shutdown and its hooks.

import { once } from 'node:events'
import { connect as connectTcp } from 'node:net'
import { inspect } from 'node:util'
import { connect } from 'hushset'
import { openDirectory } from 'hushset/discovery'
import { serve } from 'hushset/node'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { built, httpUrl, opened } from '../support/directories.js'
import { closedAfterTest, codes, failure, served } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const directory = await built(numbered(10))
const offer = (session) => session.intersect(numbered(10))
const connected = async (url, options) => closedAfterTest(await connect(url, options))
const IDLE = { sessions: 0, waiting: 0, memory: 0 }
const endless = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) }

function quietLog() {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  return log
}

test('sessions are capped in all and for each account, and a place is free again when one ends', async () => {
  const server = await served(
    { directory, maxSessions: 3, maxSessionsPerAccount: 2, authorize: (token) => token },
    offer,
  )
  const as = (token) => connected(server.url, { token })
  const [first] = [await as('one'), await as('one')]
  const ownShare = await failure(as('one'))
  await vi.waitFor(() => expect(server.load.sessions).toBe(2))
  await as('two')
  expect([
    ownShare.code,
    ownShare.retryAfterMs,
    ...(await codes([as('three'), openDirectory(server.url, { token: 'three' })])),
  ]).toEqual(['RATE_LIMITED', 1000, 'RATE_LIMITED', 'RATE_LIMITED'])
  await first.close()
  await vi.waitFor(() => expect(server.load.sessions).toBe(2))
  expect((await (await as('three')).intersect(numbered(1))).size).toBe(1)
})

test('an operation that could never fit in maxMemory is refused, and the next one runs', async () => {
  const server = await served({ maxMemory: 8 << 20 }, (session) => session.cardinality(numbered(10)))
  expect((await failure((await connected(server.url)).cardinality(['a'], { padTo: 100_000 }))).code).toBe(
    'LIMIT_EXCEEDED',
  )
  expect((await (await connected(server.url)).cardinality(numbered(3))).size).toBe(3)
  await vi.waitFor(() => expect(server.load).toEqual(IDLE))
})

test('handshakeMs ends a client that never opens, never finishes a request, or is never authorised', async () => {
  const server = await served(
    { directory, handshakeMs: 500, authorize: (token) => (token ? new Promise(() => {}) : 'guest') },
    offer,
  )
  const trickle = (text) => {
    const socket = connectTcp(new URL(server.url).port, '127.0.0.1', () => socket.write(text))
    return once(socket.resume(), 'close')
  }
  const [stuck] = await Promise.all([
    codes([connect(server.url, { token: 'slow' }), openDirectory(server.url, { token: 'slow' })]),
    once(new WebSocket(server.url), 'close'),
    trickle('GET / HT'),
    trickle('POST /directory/evaluate HTTP/1.1\r\nHost: a\r\nContent-Length: 64\r\n\r\npart'),
  ])
  expect(stuck).toEqual(['TIMEOUT', 'TIMEOUT'])
  await vi.waitFor(() => expect(server.load).toEqual(IDLE))
})

test('closing refuses new clients, fails its health check, and lets work in progress finish', async () => {
  let proceed
  const held = new Promise((resolve) => (proceed = resolve))
  const slowly = async function* () {
    yield* await held
  }
  const server = await served({ directory }, (session) => session.intersect(slowly()))
  const health = async () => (await fetch(httpUrl(server.url, '/health'))).status
  const working = (await connected(server.url)).intersect(['a', 'b'])
  expect(await health()).toBe(200)
  const closing = server.close()
  expect([await health(), ...(await codes([connect(server.url), openDirectory(server.url)]))]).toEqual([
    503,
    'DISCONNECTED',
    'DISCONNECTED',
  ])
  proceed(['b'])
  expect((await working).items).toEqual(['b'])
  await closing
  await expect(health()).rejects.toThrow()
})

test('closing cancels what outlasts its grace', async () => {
  const server = await served({}, (session) => session.intersect(endless))
  const working = failure((await connected(server.url)).intersect(['a']))
  await server.close({ graceMs: 300 })
  expect((await working).code).toBe('ABORTED')
})

test('hooks hear of everything, and see no item or token', async () => {
  const [events, errors] = [[], []]
  const options = { directory, quota: { items: 7, seconds: 60 }, authorize: (token) => token && 'account-1' }
  const onError = (error, request) => errors.push([error, request.url, request.headers, request.rawHeaders])
  const { url } = await served({ ...options, onEvent: (event) => events.push(event), onError }, offer)
  const remote = await opened(url, { token: 'secret-token' })
  await remote.find(numbered(3))
  await (await connected(url, { token: 'secret-token' })).intersect(numbered(4))
  await vi.waitFor(() => expect(events.at(-1).type).toBe('session'))
  await failure(remote.find(numbered(1)))
  expect(
    events
      .filter(({ type }) => type !== 'manifest')
      .map(({ type, account, items, code }) => [type, account, items, code]),
  ).toEqual([
    ['file', undefined, undefined, undefined],
    ['query', 'account-1', 3, undefined],
    ['operation', 'account-1', 4, undefined],
    ['session', 'account-1', undefined, undefined],
    ['query', 'account-1', 1, 'RATE_LIMITED'],
  ])
  expect([errors.length, events[0].address]).toEqual([1, '127.0.0.1'])
  expect(inspect([events, errors], { depth: null })).not.toMatch(/secret-token|example\.com/)
})

test('a throwing authorize or hook harms no other client, and its log holds no token', async () => {
  const log = quietLog()
  const authorize = (token) =>
    token === 'good' ? 'account-1' : Promise.reject(new Error(`cannot parse ${token} at /${encodeURIComponent(token)}`))
  const { url } = closedAfterTest(
    await serve({ directory, authorize, onEvent: () => Promise.reject(new Error('hook')) }, offer),
  )
  expect(await codes([connect, openDirectory].map((open) => open(url, { token: 'secret-token=' })))).toEqual([
    'ABORTED',
    'ABORTED',
  ])
  expect((await (await opened(url, { token: 'good' })).find(numbered(2))).size).toBe(2)
  const logged = log.mock.calls.join()
  expect([
    logged.match(/cannot parse \[token\]/g).length,
    logged.includes('secret-token'),
    logged.includes('onEvent threw'),
  ]).toEqual([2, false, true])
})

test('requests that are queued on a connection end when it does', async () => {
  const onEvent = vi.fn()
  const server = await served({ directory, onEvent, authorize: () => new Promise(() => {}), handshakeMs: Infinity })
  const socket = connectTcp(new URL(server.url).port, '127.0.0.1')
  socket.write('GET /directory HTTP/1.1\r\nHost: a\r\n\r\n'.repeat(20))
  await vi.waitFor(() => expect(server.load.sessions).toBe(20))
  socket.destroy()
  await vi.waitFor(() => expect([server.load, onEvent.mock.calls.length]).toEqual([IDLE, 20]))
  await server.close({ graceMs: Infinity })
})

test('clients that never announce a size lose their memory to one that waits', async () => {
  const options = { directory, maxMemory: 32 << 20, handshakeMs: 1000, authorize: (token) => token }
  const server = await served(options, (session) => session.intersect(numbered(20_000)))
  const stall = async (token) => (await connected(server.url, { token })).intersect(endless)
  const evicted = Promise.race(['one', 'two'].map((token) => failure(stall(token))))
  await vi.waitFor(() => expect(server.load.memory).toBe(32 << 20))
  expect((await (await opened(server.url, { token: 'three' })).find(numbered(1))).size).toBe(1)
  expect((await evicted).code).toBe('RATE_LIMITED')
})
