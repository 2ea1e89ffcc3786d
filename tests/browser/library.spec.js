import { expect, test } from '@playwright/test'
import { serve } from 'hushset/node'
import { servePage } from '../support/browser.js'
import { CIRCUIT_PROTOCOLS, CURVE_CASES, checkResults, inputsFor } from '../support/operations.js'
import { relay } from '../support/proxy.js'
import { numbered, plainIntersection, SWEEP } from '../support/sets.js'
import { SPELLINGS } from '../support/spellings.js'

const PAGE = `
  import * as hushset from 'hushset'
  import * as normalizers from 'hushset/normalize'
  import * as sets from './sets.js'
  import { normalizeAll } from './spellings.js'
  const codeOf = (promise) => promise.then(() => 'no error', (error) => error instanceof hushset.HushsetError && error.code)
  Object.assign(globalThis, hushset, sets, { normalizers, normalizeAll, codeOf })`

let site
const resources = []

async function kept(opening) {
  resources.push(await opening)
  return resources.at(-1)
}

const serveAtMatch = (options, handler) =>
  kept(serve({ server: site.server, path: '/match', onError() {}, ...options }, handler))

async function intersectInPage() {
  const [result] = await Promise.all((await pair()).map((session, side) => session.intersect(['a', `${side}`])))
  return result.items
}

test.beforeAll(async () => {
  site = await servePage(PAGE)
})
test.afterAll(() => site.close())
test.beforeEach(({ page }) => page.goto(site.url))
test.afterEach(() => Promise.all(resources.splice(0).map((resource) => resource.close({ graceMs: 0 }))))

for (const engine of ['native', 'wasm']) {
  for (const [role, serverRole] of [
    ['receiver', 'sender'],
    ['sender', 'receiver'],
  ]) {
    test(`as ${role}, a page and a ${engine} server get the plaintext answer at every size`, async ({ page }) => {
      let finish
      const learned = new Promise((resolve) => (finish = resolve))
      await serveAtMatch({ engine, role: serverRole }, async (session) => {
        const results = []
        for (const [, size, first] of SWEEP)
          results.push(await session.intersect(numbered(size, first), { reveal: 'both' }))
        finish(results.map(({ indices }) => indices.join()))
      })
      const found = await page.evaluate(async (role) => {
        const [session, results] = [await connect('/match', { role }), []]
        for (const [size] of SWEEP) results.push(await session.intersect(numbered(size), { reveal: 'both' }))
        return results.map(({ items, stats }) => [stats.engine, items.join()])
      }, role)
      const inputs = SWEEP.map(([size, peerSize, first]) => [numbered(size), numbered(peerSize, first)])
      expect(found).toEqual(inputs.map(([ours, theirs]) => ['wasm', plainIntersection(ours, theirs).items.join()]))
      expect(await learned).toEqual(inputs.map(([ours, theirs]) => plainIntersection(theirs, ours).indices.join()))
    })
  }
}

for (const role of ['receiver', 'sender']) {
  test(`as ${role}, a page gets the plaintext answer from every other operation, using its pool`, async ({ page }) => {
    const lists = [
      [...numbered(300), 'user1@example.com', ''],
      [...numbered(400, 200), Uint8Array.of(255)],
    ]
    const side = role === 'receiver' ? 0 : 1
    for (const [operation, protocol] of [...CIRCUIT_PROTOCOLS.map((protocol) => ['sum', protocol]), ...CURVE_CASES]) {
      const [inputs, options] = [inputsFor(operation, lists), { protocol, reveal: 'both' }]
      const results = []
      const server = await serveAtMatch({ role: side ? 'receiver' : 'sender' }, async (session) => {
        results[1 - side] = await session[operation](inputs[1 - side], options)
      })
      const play = async ([role, operation, input, options]) => {
        const session = await connect('/match', { role, threads: 3 })
        return session[operation](input, options).finally(() => session.close())
      }
      results[side] = await page.evaluate(play, [role, operation, inputs[side], options])
      await expect.poll(() => results[1 - side] !== undefined).toBe(true)
      checkResults(operation, results, lists)
      await server.close()
    }
    // The session's own Worker, and its helpers.
    expect(page.workers().length).toBeGreaterThanOrEqual(4)
    await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0)
  })
}

test('with one thread, or where a Worker cannot start others, curve work needs no helper', async ({ page }) => {
  const count = async (threads) => {
    const sessions = await pair({ threads })
    const [{ size }] = await Promise.all(
      sessions.map((session, side) => session.cardinality(numbered(300, 100 * side))),
    )
    await Promise.all(sessions.map((session) => session.close()))
    return size
  }
  expect([await page.evaluate(count, 1), page.workers().length]).toEqual([200, 2])
  for (const worker of page.workers()) await worker.evaluate(() => delete globalThis.Worker)
  expect([await page.evaluate(count, 2), page.workers().length]).toEqual([200, 2])
})

test('a lookup runs in a Worker that needs no request, and no item or value is in the traffic', async ({ page }) => {
  const [requests, traffic] = [[], []]
  page.on('request', (request) => requests.push(new URL(request.url()).protocol))
  page.on('websocket', (socket) => {
    for (const event of ['framesent', 'framereceived']) socket.on(event, ({ payload }) => traffic.push(payload))
  })
  await serveAtMatch({}, (session) =>
    session.lookup([
      ['secret-1', 'secret-value'],
      ['secret-2', Uint8Array.of(7)],
    ]),
  )
  const started = page.waitForEvent('worker')
  const values = await page.evaluate(async () => {
    const { values } = await (await connect('match')).lookup(['secret-2', 'secret-3', 'secret-1'])
    return values.map((value) => `${value.constructor.name} ${value}`)
  })
  await started
  expect(values).toEqual(['Uint8Array 7', 'String secret-value'])
  expect(requests.filter((protocol) => protocol !== 'blob:')).toEqual([])
  expect([Buffer.concat(traffic).length > 10_000, Buffer.concat(traffic).includes('secret')]).toEqual([true, false])
  await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0)
})

test("a caller's stream chunks are copied, never taken", async ({ page }) => {
  const [items, detached] = await page.evaluate(async () => {
    const chunks = []
    const wires = [0, 1].map(
      () => new TransformStream({ transform: (chunk, controller) => chunks.push(chunk) && controller.enqueue(chunk) }),
    )
    const open = (role, side) =>
      openSession({ writable: wires[side].writable, readable: wires[1 - side].readable }, { role })
    const sessions = await Promise.all(['receiver', 'sender'].map(open))
    const [{ items }] = await Promise.all(sessions.map((session, side) => session.intersect(numbered(3, 2 * side))))
    return [items, chunks.filter((chunk) => chunk.length === 0).length]
  })
  expect([items, detached]).toEqual([['user2@example.com'], 0])
})

test('the normalisers give what they give in Node', async ({ page }) => {
  expect(await page.evaluate(() => normalizeAll(normalizers))).toEqual(SPELLINGS.map((row) => row[3]))
})

test('each fault gives its error on both sides, leaks no Worker, and the next session works', async ({ page }) => {
  const serverCodes = []
  const onError = ({ code }) => serverCodes.push(code)
  const { url } = await serveAtMatch({ onError }, (session) => session.intersect(numbered(20_000)))
  const atBulk = (fault) =>
    kept(relay(url, (bytes, place) => (place.side === 0 && place.offset > 50_000 ? fault(bytes, place) : bytes)))
  const cases = [
    ['DISCONNECTED', (await atBulk((_, { cut }) => cut())).url, {}],
    [
      'PEER_MISBEHAVED',
      (await atBulk((bytes) => (bytes.length > 99 ? bytes.fill(~bytes[99], 99, 100) : bytes))).url,
      {},
    ],
    ['TIMEOUT', (await atBulk((bytes) => (bytes[0] === 0xfd ? bytes : undefined))).url, { timeoutMs: 1500 }],
    ['MISMATCH', url, { role: 'sender' }],
    ['ABORTED', url, {}, 'oprf'],
    ['UNAUTHORIZED', (await kept(serve({ onError }, () => {}))).url, {}],
  ]
  for (const [code, ...call] of cases) {
    const attempt = ([url, options, abortAt]) => {
      const controller = new AbortController()
      const onProgress = ({ phase }) => phase === abortAt && controller.abort()
      return codeOf(
        connect(url, options).then((session) =>
          session.intersect(numbered(200_000), { signal: controller.signal, onProgress }),
        ),
      )
    }
    expect(await page.evaluate(attempt, call)).toBe(code)
    await expect.poll(() => serverCodes.splice(0)).toEqual([code])
  }
  const refusals = await page.evaluate(() =>
    Promise.all([connect('/an-html-page'), pair({ engine: 'native' })].map(codeOf)),
  )
  expect(refusals).toEqual(['DISCONNECTED', 'UNSUPPORTED'])
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(2)
  expect(await page.evaluate(intersectInPage)).toEqual(['a'])
})

test('where a policy forbids the Worker, the work runs on the main thread', async ({ page }) => {
  await page.goto(`${site.url}?csp=default-src 'self' 'wasm-unsafe-eval'`)
  expect([await page.evaluate(intersectInPage), page.workers().length]).toEqual([['a'], 0])
})

test('where WebAssembly cannot be compiled, the error says so', async ({ page }) => {
  await page.goto(`${site.url}?csp=default-src 'self'`)
  expect(await page.evaluate(() => codeOf(pair()))).toBe('UNSUPPORTED')
})

test('a page intersects with a server that it does not trust, by both protocols', async ({ page }) => {
  await serveAtMatch({}, (session) => session.intersect(numbered(3000, 1000), { security: 'malicious' }))
  for (const protocol of ['vole', 'rr17']) {
    const ask = async (protocol) =>
      (await connect('/match')).intersect(numbered(2000), { security: 'malicious', protocol })
    const { items, stats } = await page.evaluate(ask, protocol)
    expect([items, stats.protocol]).toEqual([numbered(1000, 1000), protocol])
  }
})

test('2,000 sessions, a third of which fail, leave no Worker or memory behind', async ({ page }) => {
  test.setTimeout(180_000)
  const [tools, started] = [await page.context().newCDPSession(page), []]
  page.on('worker', (worker) => started.push(worker))
  const heapAfter = async (count) => {
    const outcomes = await page.evaluate(async (count) => {
      const seen = new Set()
      for (let number = 0; number < count; number += 2) {
        const [sessions, fails] = [await pair(), number % 3 === 0]
        const runs = sessions.map((session, side) =>
          session.intersect(['a'], { protocol: 'dh', reveal: fails && side ? 'both' : undefined }),
        )
        seen.add(`${fails} ${await Promise.all(runs.map(codeOf))}`)
        await Promise.all(sessions.map((session) => session.close()))
      }
      return [...seen]
    }, count)
    expect(outcomes).toEqual(['true MISMATCH,MISMATCH', 'false no error,no error'])
    await tools.send('HeapProfiler.collectGarbage')
    return (await tools.send('Runtime.getHeapUsage')).usedSize
  }
  const [before, after] = [await heapAfter(200), await heapAfter(2000)]
  expect(after - before).toBeLessThan(1e6)
  expect(started.length).toBeGreaterThan(0)
  await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0)
})
