// Honest runs with security: 'malicious'. Cheating parties are in the core's tests.

import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { aList } from '../support/arbitrary.js'
import { codes, ENGINES, failures, inMemory, onBoth, overSocket, PAIRINGS } from '../support/sessions.js'
import { keyOf, numbered, plainIntersection, SWEEP, withoutStats } from '../support/sets.js'

const security = 'malicious'

async function check(sessions, lists, options, key) {
  const [received, sent] = await Promise.all(onBoth(sessions, 'intersect', lists, { security, ...options }))
  expect([withoutStats(received), withoutStats(sent)]).toEqual([plainIntersection(...lists, key), {}])
  return received.stats
}

describe.each(['vole', 'rr17'])('by %s', (protocol) => {
  test.each(PAIRINGS)(
    'a %s receiver and a %s sender get the plaintext answer at every size',
    async (engine, senderEngine) => {
      const sessions = await overSocket({ engine }, { engine: senderEngine })
      // `rr17` sends 5 kB for each of the receiver's items. The benchmark runs it at each engine's limit.
      const most = protocol === 'vole' ? Infinity : engine === senderEngine ? 65_537 : 1000
      for (const [size, peerSize, first] of SWEEP.filter(([size]) => size <= most)) {
        const stats = await check(sessions, [numbered(size), numbered(peerSize, first).reverse()], { protocol })
        expect(stats.protocol).toBe(protocol)
      }
    },
  )

  test('any lists, with padding, equal the plaintext answer', async () => {
    const sessions = await inMemory()
    const property = fc.asyncProperty(aList, aList, fc.nat(50), async (ours, theirs, extra) => {
      await check(sessions, [ours, theirs], { protocol, padTo: Math.max(ours.length, theirs.length) + extra }, keyOf)
    })
    await fc.assert(property, { seed: 1, numRuns: 25 })
  })
})

test('auto picks rr17 for a tiny receiver on a slow link, and otherwise vole', async () => {
  const sessions = await inMemory()
  const picked = async (size) => (await check(sessions, [numbered(size), numbered(100)], { link: 'slow' })).protocol
  expect([await picked(3), await picked(2000)]).toEqual(['rr17', 'vole'])
})

test('the phases of rr17 show its input-independent work apart', async () => {
  const { phases } = await check(await inMemory(), [numbered(256), numbered(256)], { protocol: 'rr17' })
  const sent = Object.fromEntries(phases.map(({ name, bytesSent }) => [name, bytesSent]))
  // 98,849 OTs of 16 bytes, and then 17 bits for each place in the filter.
  expect([Math.round(sent.offline / 1e5), Math.round(sent.online / 1e4)]).toEqual([16, 19])
})

test('2^20 items a side by vole take at most 42 MB', async () => {
  const { bytesSent, bytesReceived } = await check(
    await inMemory(),
    [numbered(2 ** 20), numbered(2 ** 20, 2 ** 19)],
    {},
  )
  expect(bytesSent + bytesReceived).toBeLessThanOrEqual(42e6)
})

test.each(PAIRINGS)(
  'above the limit of a %s receiver or a %s sender, rr17 is refused before any OT',
  async (engine, senderEngine) => {
    const [phases, limit] = [new Set(), [engine, senderEngine].includes('wasm') ? 2 ** 17 : 2 ** 19]
    const [receiver, sender] = [engine, senderEngine].map((name) => ({
      security,
      protocol: 'rr17',
      // A native party does not know its peer's limit, and waits in the first phase to be refused.
      onProgress: ({ phase }) => (name === 'wasm' || limit === 2 ** 19) && phases.add(phase),
    }))
    const sessions = await overSocket({ engine }, { engine: senderEngine })
    const running = onBoth(sessions, 'intersect', [[], []], { ...receiver, padTo: limit + 1 }, sender)
    expect([await codes(running), [...phases]]).toEqual([
      Array(2).fill('LIMIT_EXCEEDED'),
      ['input', 'handshake', 'hash'],
    ])
  },
)

describe.each(ENGINES)('on the %s engine', (engine) => {
  test.each([
    ['intersect', { reveal: 'both' }],
    ['intersect', { protocol: 'kkrt' }],
    ['intersect', { protocol: 'dh' }],
    ...['lookup', 'cardinality', 'sum', 'union', 'privateId', 'shares'].map((operation) => [operation, {}]),
  ])('%s with %j is refused', async (operation, options) => {
    expect(await codes(onBoth(await inMemory({ engine }), operation, [[], []], { security, ...options }))).toEqual([
      'UNSUPPORTED',
      'UNSUPPORTED',
    ])
  })

  test('a peer that asks for less is a mismatch', async () => {
    const errors = await failures(onBoth(await inMemory({ engine }), 'intersect', [['a'], ['a']], { security }, {}))
    expect(errors.map(({ code, message }) => [code, message.includes('security')])).toEqual(
      Array(2).fill(['MISMATCH', true]),
    )
  })
})
