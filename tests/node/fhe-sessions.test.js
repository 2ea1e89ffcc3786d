// `cardinality` and `union` by protocol: 'fhe'.

import { expect, test } from 'vitest'
import { checkResults } from '../support/operations.js'
import {
  codes,
  expectNextSessionWorks,
  failure,
  inMemory,
  onBoth,
  overSocket,
  overStreams,
  PAIRINGS,
} from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const FHE = { protocol: 'fhe', reveal: 'both' }

async function check(sessions, operation, inputs) {
  const results = await Promise.all(onBoth(sessions, operation, inputs, FHE))
  expect(results.map(({ stats }) => stats.protocol)).toEqual(['fhe', 'fhe'])
  checkResults(operation, results, inputs)
}

test.each(PAIRINGS)(
  'a %s receiver and a %s sender get the plaintext answers over a socket',
  async (receiver, sender) => {
    const sessions = await overSocket({ engine: receiver }, { engine: sender })
    for (const operation of ['cardinality', 'union'])
      await check(sessions, operation, [numbered(5000), [...numbered(300, 4900), '', ...numbered(2, 4900)]])
  },
)

test.each([
  [0, 0, 0],
  [0, 5, 0],
  [5, 0, 0],
  [1, 1, 0],
  [70_000, 1, 69_999],
  [70_000, 1, 70_000],
  [200_000, 1000, 199_500],
  [20_000, 5000, 17_000],
])('%i items against %i from %i', async (size, peerSize, first) => {
  await check(await inMemory(), size > 100_000 ? 'cardinality' : 'union', [numbered(size), numbered(peerSize, first)])
})

test('auto accepts it from the peer, and the sender learns no size and sees the same traffic whatever is common', async () => {
  const seen = []
  for (const [size, first] of [
    [3000, 0],
    [3000, 2950],
    [10, 9000],
  ]) {
    const inputs = [numbered(size), numbered(100, first)]
    const [received, sent] = await Promise.all(
      onBoth(await inMemory(), 'cardinality', inputs, { padTo: 3000 }, { protocol: 'fhe', padTo: 200 }),
    )
    expect([Object.keys(sent), received.stats.protocol]).toEqual([['stats'], 'fhe'])
    seen.push([received.size, sent.stats.bytesSent, sent.stats.bytesReceived])
  }
  expect(seen).toEqual([100, 50, 0].map((size) => [size, ...seen[0].slice(1)]))
})

test('it is refused where it does not apply, and for a sender past its limit', async () => {
  for (const [operation, options] of [
    ['intersect', {}],
    ['shares', {}],
    ['cardinality', { epsilon: 1 }],
    ['cardinality', { security: 'malicious' }],
  ])
    expect((await failure((await inMemory())[0][operation](['a'], { protocol: 'fhe', ...options }))).code).toBe(
      'UNSUPPORTED',
    )
  expect(await codes(onBoth(await inMemory(), 'cardinality', [['a'], numbered(65_537)], FHE))).toEqual([
    'LIMIT_EXCEEDED',
    'LIMIT_EXCEEDED',
  ])
})

test.each(['native', 'wasm'])(
  'on %s, damaged ciphertexts and cancelling end both parties with typed errors',
  async (engine) => {
    const inputs = [numbered(3000), numbered(10)]
    for (const target of [0, 1]) {
      const transformer = (side) => ({
        transform: (bytes, controller) =>
          controller.enqueue(side === target && bytes.length > 60_000 ? bytes.slice().fill(255, 500, 600) : bytes),
      })
      expect(await codes(onBoth(await overStreams(transformer, { engine }), 'cardinality', inputs, FHE))).toEqual([
        'PEER_MISBEHAVED',
        'PEER_MISBEHAVED',
      ])
    }
    const controller = new AbortController()
    const onProgress = ({ phase }) => phase === 'membership' && setTimeout(() => controller.abort(), 20)
    const runs = onBoth(await inMemory({ engine }), 'cardinality', inputs, FHE, {
      ...FHE,
      signal: controller.signal,
      onProgress,
    })
    expect(await codes(runs)).toEqual(['ABORTED', 'ABORTED'])
    await expectNextSessionWorks(engine)
  },
)

test('a party at its desk for longer than the timeout keeps the session alive', async () => {
  await check(await overSocket({ engine: 'wasm', timeoutMs: 400 }, { timeoutMs: 400 }), 'cardinality', [
    numbered(30_000),
    numbered(10),
  ])
})
