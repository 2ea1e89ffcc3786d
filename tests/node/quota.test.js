import { setTimeout as sleep } from 'node:timers/promises'
import { connect } from 'hushset'
import { Redis } from 'ioredis'
import { createClient } from 'redis'
import { expect, onTestFinished, test, vi } from 'vitest'
import { built, httpUrl, opened } from '../support/directories.js'
import { relay } from '../support/proxy.js'
import { startRedis } from '../support/services.js'
import { closedAfterTest, failure, served } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const directory = await built(numbered(10))
const offer = (session) => session.intersect(numbered(10), { protocol: 'kkrt' })
const quotaOf = (items, seconds = 3600) => ({ items, seconds })
const outcome = (promise) =>
  promise.then(
    () => 'ok',
    ({ code }) => code,
  )

const WAYS = {
  find: async (url, count, options) => (await opened(url, options)).find(numbered(count)),
  intersect: async (url, count, options) => closedAfterTest(await connect(url, options)).intersect(numbered(count)),
}

async function inTurn(calls) {
  const outcomes = []
  for (const call of calls) outcomes.push(await outcome(call()))
  return outcomes
}

test.each(Object.keys(WAYS))(
  '%s is counted by account, and a refusal costs nothing and says when to retry',
  async (way) => {
    const { url } = await served({ directory, quota: quotaOf(100), authorize: (token) => token }, offer)
    const ask = (token, count) => () => WAYS[way](url, count, { token })
    const calls = [ask('one', 60), ask('one', 41), ask('two', 101), ask('two', 100), ask('one', 40)]
    expect(await inTurn(calls)).toEqual(['ok', 'RATE_LIMITED', 'RATE_LIMITED', 'ok', 'ok'])
    const { code, retryAfterMs } = await failure(ask('one', 1)())
    expect([code, retryAfterMs > 3_000_000 && retryAfterMs <= 3_600_000]).toEqual(['RATE_LIMITED', true])
  },
)

test('the quota comes back after retryAfterMs', async () => {
  const { url } = await served({ directory, quota: quotaOf(5, 3) })
  const remote = await opened(url)
  await remote.find(numbered(5))
  await sleep((await failure(remote.find(numbered(5)))).retryAfterMs + 50)
  expect((await remote.find(numbered(5))).size).toBe(5)
})

test('a directory has a quota by default, and sessions have none', async () => {
  const { url } = await served({ directory }, offer)
  const calls = [() => WAYS.intersect(url, 30_000), () => WAYS.find(url, 20_000), () => WAYS.find(url, 1)]
  expect(await inTurn(calls)).toEqual(['ok', 'ok', 'RATE_LIMITED'])
})

test('clients that race cannot share out more than the quota', async () => {
  const { url } = await served({ directory, quota: quotaOf(100) }, offer)
  const outcomes = await Promise.all(
    Array.from({ length: 30 }, (_, i) => outcome(WAYS[i % 2 ? 'find' : 'intersect'](url, 10))),
  )
  expect(outcomes.filter((code) => code === 'ok')).toHaveLength(10)
})

test('a refused session is sent nothing of the protocol, and an aborted one is counted', async () => {
  const onEvent = vi.fn()
  const { url } = await served({ quota: quotaOf(5000), onEvent }, offer)
  let serverBytes = 0
  const cutter = closedAfterTest(
    await relay(url, (bytes, { side, offset, cut }) => {
      if (side === 1) serverBytes += bytes.length
      return side === 0 && offset > 20_000 ? cut() : bytes
    }),
  )
  expect(await outcome(WAYS.intersect(cutter.url, 4000))).toBe('DISCONNECTED')
  expect(serverBytes).toBeGreaterThan(8192)
  serverBytes = 0
  expect(await outcome(WAYS.intersect(cutter.url, 4000))).toBe('RATE_LIMITED')
  expect(serverBytes).toBeLessThan(500)
})

test('a query is counted before it is evaluated, so a bad or abandoned one counts', async () => {
  const { url } = await served({ directory, quota: quotaOf(10) })
  const post = (count) =>
    fetch(httpUrl(url, '/directory/evaluate'), { method: 'POST', body: Buffer.alloc(32 * count, 255) })
  expect((await post(10)).status).toBe(400)
  const refused = await post(1)
  expect([refused.status, Number(refused.headers.get('retry-after')) > 3000]).toEqual([429, true])
})

test.each([
  [undefined, ['203.0.113.1', '203.0.113.2'], false],
  [['10.0.0.0/8'], ['203.0.113.1', '203.0.113.2'], false],
  [['loopback'], ['203.0.113.1', '203.0.113.2'], true],
  [['loopback'], ['198.51.100.1, 203.0.113.1', '198.51.100.2, 203.0.113.1'], false],
  [2, ['198.51.100.1, 203.0.113.1', '198.51.100.2, 203.0.113.1'], true],
  [1, ['203.0.113.1:1000', '::ffff:203.0.113.1'], false],
  [1, ['2001:db8:0:1::1', '2001:db8:0:2::2'], false],
  [1, ['2001:db8:1::1', '2001:db8:2::1'], true],
])('with trustedProxies %j, %j are two clients: %s', async (trustedProxies, forwarded, areTwo) => {
  const { url } = await served({ directory, quota: quotaOf(1), trustedProxies })
  const from = (address) => () =>
    WAYS.find(url, 1, { fetch: (to, init) => fetch(to, { ...init, headers: { 'x-forwarded-for': address } }) })
  expect(await inTurn(forwarded.map(from))).toEqual(['ok', areTwo ? 'ok' : 'RATE_LIMITED'])
})

test("a URL, an ioredis client and a redis client share one count, unless the quota's name differs", async () => {
  const redis = await startRedis()
  const [first, second] = [new Redis(redis.url, { lazyConnect: true }), createClient({ url: redis.url })]
  await Promise.all([first.connect(), second.connect()])
  onTestFinished(() => [first.disconnect(), second.destroy()])
  const settings = [
    { store: redis.url },
    { store: first },
    { store: second },
    { store: first },
    { store: first, quota: { ...quotaOf(30), name: 'other' } },
  ]
  const servers = await Promise.all(settings.map((options) => served({ directory, quota: quotaOf(30), ...options })))
  expect(
    await inTurn(
      servers.map(
        ({ url }) =>
          () =>
            WAYS.find(url, 10),
      ),
    ),
  ).toEqual(['ok', 'ok', 'ok', 'RATE_LIMITED', 'ok'])
})

test('while Redis is frozen or down, clients are refused and health says so; it recovers by itself', async () => {
  const redis = await startRedis()
  const { url } = await served({ directory, quota: quotaOf(1000), store: redis.url }, offer)
  const state = () =>
    Promise.all([
      outcome(WAYS.find(url, 1)),
      outcome(WAYS.intersect(url, 1)),
      fetch(httpUrl(url, '/health')).then(({ status }) => status),
    ])
  const [up, down] = [
    ['ok', 'ok', 200],
    ['RATE_LIMITED', 'RATE_LIMITED', 503],
  ]
  expect(await state()).toEqual(up)
  redis.child.kill('SIGSTOP')
  expect(await state()).toEqual(down)
  await redis.kill()
  expect(await state()).toEqual(down)
  await startRedis(redis.port)
  await vi.waitFor(async () => expect(await state()).toEqual(up), { timeout: 20_000 })
})

test('a find that loses a race, or needs several queries and cannot finish, costs nothing', async () => {
  const { url } = await served({ directory, quota: quotaOf(35_000), store: (await startRedis()).url })
  expect(await outcome(WAYS.find(url, 36_000))).toBe('RATE_LIMITED')
  // Invalid points are counted like any others, and fail at once.
  const post = (count) =>
    fetch(httpUrl(url, '/directory/evaluate'), { method: 'POST', body: Buffer.alloc(32 * count, 255) })
  await post(32_000)
  await post(2900)
  const racing = await Promise.all(Array.from({ length: 20 }, () => post(60)))
  expect(racing.filter(({ status }) => status !== 429)).toHaveLength(1)
  expect(await inTurn([() => WAYS.find(url, 40), () => WAYS.find(url, 1)])).toEqual(['ok', 'RATE_LIMITED'])
})
