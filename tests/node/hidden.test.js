// The built-in operations by circuit PSI.

import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { aList } from '../support/arbitrary.js'
import { CIRCUIT_PROTOCOLS, checkResults, inputsFor } from '../support/operations.js'
import { codes, failures, inMemory, onBoth, overSocket, PAIRINGS } from '../support/sessions.js'
import { numbered, plainIntersection, SWEEP, withoutStats } from '../support/sets.js'

const fields = async (sessions, ...call) => (await Promise.all(onBoth(await sessions, ...call))).map(withoutStats)

async function check(sessions, operation, lists, options) {
  const results = await Promise.all(
    onBoth(sessions, operation, inputsFor(operation, lists), { reveal: 'both', ...options }),
  )
  checkResults(operation, results, lists)
  return results[0].stats
}

describe.each(CIRCUIT_PROTOCOLS)('by %s', (protocol) => {
  test.each(PAIRINGS)('a sum and its size are right at every size, from %s to %s', async (engine, senderEngine) => {
    const sessions = await overSocket({ engine }, { engine: senderEngine })
    // Polynomials cost some microseconds a key, so they run the whole sweep only natively.
    const isWhole = engine === senderEngine && (engine === 'native' || protocol === 'circuit')
    for (const [size, peerSize, first] of SWEEP.filter((row) => isWhole || Math.max(...row) <= 1000)) {
      const stats = await check(sessions, 'sum', [numbered(size), numbered(peerSize, first).reverse()], { protocol })
      expect(stats.protocol).toBe(protocol)
    }
  })

  test('any lists, with padding, equal the plaintext answer', async () => {
    const sessions = await inMemory()
    const anOperation = fc.constantFrom('cardinality', 'sum')
    const property = fc.asyncProperty(anOperation, aList, aList, fc.nat(50), async (operation, ours, theirs, extra) => {
      await check(sessions, operation, [ours, theirs], {
        protocol,
        padTo: Math.max(ours.length, theirs.length) + extra,
      })
    })
    await fc.assert(property, { seed: 1, numRuns: 15 })
  })

  test('a threshold is reached at the size and below, and not above', async () => {
    const sessions = await inMemory()
    for (const [size, peerSize, first] of SWEEP.filter((row) => Math.max(...row) <= 1000)) {
      const lists = [numbered(size), numbered(peerSize, first)]
      const common = plainIntersection(...lists).size
      for (const atLeast of [common - 1, common, common + 1].filter((least) => least >= 0)) {
        expect(await fields(sessions, 'threshold', lists, { protocol, atLeast })).toEqual([
          { reached: atLeast <= common },
          {},
        ])
      }
    }
  })

  test('the items follow a threshold only if it is reached, and both learn whether it was', async () => {
    const [sessions, lists] = [await inMemory(), [numbered(50), numbered(50, 30)]]
    const gated = (atLeast, reveal) =>
      fields(sessions, 'threshold', lists, { protocol, atLeast, thenIntersect: true, reveal })
    const [ours, theirs] = [lists, lists.toReversed()].map((pair) => ({ reached: true, ...plainIntersection(...pair) }))
    expect(await gated(21, 'both')).toEqual([{ reached: false }, { reached: false }])
    expect(await gated(20)).toEqual([ours, { reached: true }])
    expect(await gated(20, 'both')).toEqual([ours, theirs])
  })

  test('several columns add up, on a slow link too', async () => {
    const rows = numbered(6000).map((item, i) => [item, [i, -1, 2n ** 50n]])
    const [received] = await fields(inMemory(), 'sum', [numbered(4000), rows], { protocol, columns: 3, link: 'slow' })
    expect(received).toEqual({ size: 4000, sum: [7_998_000n, -4000n, 4000n * 2n ** 50n] })
  })
})

const SMALL = [numbered(5), numbered(5, 3).map((item) => [item, 7])]

test.each([
  [{}, [{ sum: 14n, size: 2 }, {}]],
  [{ reveal: 'sender' }, [{ size: 2 }, { sum: 14n, size: 2 }]],
  [{ hideSize: true }, [{ sum: 14n }, {}]],
  [{ hideSize: true, reveal: 'sender' }, [{}, { sum: 14n }]],
  [{ hideSize: true, reveal: 'both' }, [{ sum: 14n }, { sum: 14n }]],
])('a sum with %j tells each party just %o', async (options, expected) => {
  expect(await fields(inMemory(), 'sum', SMALL, { protocol: 'circuit', ...options })).toEqual(expected)
})

test.each([
  ['fast', 'auto', 32],
  // Where the CPU has IFMA, auto rightly prefers dh on a slow link.
  ['slow', 'circuit', 12],
])(
  'a cardinality of 2^16 on a %s link, given %s, is by circuit and takes at most %i MB',
  async (link, protocol, megabytes) => {
    const stats = await check(await inMemory(), 'cardinality', [numbered(2 ** 16), numbered(2 ** 16, 30_000)], {
      link,
      protocol,
    })
    expect([stats.protocol, stats.bytesSent + stats.bytesReceived <= 1e6 * megabytes]).toEqual(['circuit', true])
  },
)

test('auto uses the curve for small sets, unless that would show a size that must stay hidden', async () => {
  const sessions = await inMemory()
  const picked = async (options) => (await Promise.all(onBoth(sessions, 'sum', SMALL, options)))[0].stats.protocol
  const choices = [{}, { hideSize: true }, { epsilon: 1, clamp: [0, 9] }]
  expect(await Promise.all(choices.map(picked))).toEqual(['dh', 'circuit', 'circuit'])
})

describe('differential privacy', () => {
  /** That of the sum of two two-sided geometric variables. */
  const varianceAt = (rate) => (4 * Math.exp(-rate)) / (1 - Math.exp(-rate)) ** 2

  test.each([
    ['cardinality', [numbered(5), numbered(5, 3)], { epsilon: 0.25 }, 2, 1],
    [
      'sum',
      [numbered(5), numbered(5, 3).map((item) => [item, [50, 1]])],
      { epsilon: 2, clamp: [-3, 5], columns: 2 },
      10,
      16,
    ],
  ])(
    'a %s is unbiased, with noise from both parties at its sensitivity',
    async (operation, inputs, options, exact, sensitivity) => {
      const [sessions, errors, runs] = [await inMemory(), [], 600]
      while (errors.length < runs) {
        const [received, sent] = await fields(sessions, operation, inputs, { reveal: 'both', ...options })
        expect([received, Object.keys(received).length]).toEqual([sent, 1])
        errors.push(Number(received.size ?? received.sum[0]) - exact)
      }
      const mean = (values) => values.reduce((sum, value) => sum + value, 0) / runs
      const variance = varianceAt(options.epsilon / sensitivity)
      expect(Math.abs(mean(errors))).toBeLessThan(5.5 * Math.sqrt(variance / runs))
      // One party's noise alone would give half. Each bound is over four standard deviations away.
      expect(mean(errors.map((error) => error ** 2)) / variance).toSatisfy((ratio) => ratio > 0.67 && ratio < 1.5)
    },
  )

  test('values are clamped after repeats add up, and padding adds nothing', async () => {
    const rows = [
      ['a', 4],
      ['a', 4],
      ['b', -9],
      ['c', 3],
    ]
    const options = { epsilon: 1000, clamp: [2, 5], padTo: 40 }
    expect(await fields(inMemory(), 'sum', [['a', 'b', 'c'], rows], options)).toEqual([{ sum: 10n }, {}])
  })
})

test.each([
  ['threshold', {}, 'INVALID_INPUT'],
  ['threshold', { atLeast: -1 }, 'INVALID_INPUT'],
  ['threshold', { atLeast: 1, protocol: 'dh' }, 'UNSUPPORTED'],
  ['threshold', { atLeast: 1, security: 'malicious' }, 'UNSUPPORTED'],
  ['intersect', { atLeast: 1 }, 'INVALID_INPUT'],
  ['intersect', { epsilon: 1 }, 'INVALID_INPUT'],
  ['cardinality', { hideSize: true }, 'INVALID_INPUT'],
  ['cardinality', { epsilon: 0 }, 'INVALID_INPUT'],
  ['cardinality', { epsilon: 1, protocol: 'dh' }, 'UNSUPPORTED'],
  ['sum', { hideSize: true, protocol: 'permuted-oprf' }, 'UNSUPPORTED'],
  ['sum', { epsilon: 1 }, 'INVALID_INPUT'],
  ['sum', { clamp: [0, 1] }, 'INVALID_INPUT'],
  ['sum', { epsilon: 1, clamp: [1, 0] }, 'INVALID_INPUT'],
  ['sum', { epsilon: 1, clamp: [0, 1], hideSize: false }, 'INVALID_INPUT'],
  ['sum', { epsilon: 0.001, clamp: [0, 2 ** 52] }, 'INVALID_INPUT'],
  ['sum', { epsilon: 1, clamp: [0, 2 ** 52], padTo: 1024 }, 'LIMIT_EXCEEDED'],
  ['cardinality', { protocol: 'psty19', padTo: 2 ** 20 + 1 }, 'LIMIT_EXCEEDED'],
  ['sum', { hideSize: true, columns: 1024, padTo: 100_000 }, 'LIMIT_EXCEEDED'],
])('%s with %j is %s', async (operation, options, code) => {
  expect(await codes(onBoth(await inMemory(), operation, [[], []], options))).toEqual([code, code])
})

test.each([
  ['threshold', 'atLeast', { atLeast: 1 }, { atLeast: 2 }],
  ['threshold', 'thenIntersect', { atLeast: 1, thenIntersect: true }, { atLeast: 1 }],
  ['cardinality', 'epsilon', { epsilon: 1 }, {}],
  ['cardinality', 'epsilon', { epsilon: 1 }, { epsilon: 1.5 }],
  ['sum', 'hideSize', { hideSize: true }, { hideSize: false }],
  ['sum', 'clamp', { epsilon: 1, clamp: [0, 1] }, { epsilon: 1, clamp: [0, 2] }],
])('in a %s, a difference in %s is a mismatch', async (operation, name, ...options) => {
  const errors = await failures(onBoth(await inMemory(), operation, [[], []], ...options))
  expect(errors.map(({ code, message }) => [code, message.includes(name)])).toEqual(Array(2).fill(['MISMATCH', true]))
})
