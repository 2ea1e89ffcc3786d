import fc from 'fast-check'
import { email } from 'hushset/normalize'
import { describe, expect, test } from 'vitest'
import { aList } from '../support/arbitrary.js'
import { CURVE_CASES, checkResults, inputsFor } from '../support/operations.js'
import {
  codes,
  ENGINES,
  expectNextSessionWorks,
  failures,
  inMemory,
  onBoth,
  overSocket,
  overStreams,
  PAIRINGS,
} from '../support/sessions.js'
import { numbered, SWEEP, withoutStats } from '../support/sets.js'

async function check(sessions, operation, protocol, lists) {
  const results = await Promise.all(
    onBoth(sessions, operation, inputsFor(operation, lists), { protocol, reveal: 'both' }),
  )
  checkResults(operation, results, lists)
  expect(results.map(({ stats }) => stats.protocol)).toEqual([protocol, protocol])
}

/** Curve work takes about 0.1 ms an item natively and 0.3 ms in WASM, so large sizes are cut down. */
function sweep(cap) {
  const cut = (size) => Math.min(size, cap)
  const rows = SWEEP.map(([size, peerSize, first]) => [
    cut(size),
    cut(peerSize),
    size > cap ? Math.floor((first * cap) / size) : first,
  ])
  return [...new Map(rows.map((row) => [row.join(), row])).values()]
}

describe.each(CURVE_CASES)('%s by %s', (operation, protocol) => {
  test.each(PAIRINGS)(
    'equals the plaintext answer at every size, from a %s receiver to a %s sender',
    async (engine, senderEngine) => {
      const sessions = await overSocket({ engine }, { engine: senderEngine })
      // Natively, the cap is past two rounds of points.
      for (const [size, peerSize, first] of sweep([engine, senderEngine].includes('wasm') ? 150 : 4200)) {
        await check(sessions, operation, protocol, [numbered(size), numbered(peerSize, first).reverse()])
      }
    },
  )

  test('equals the plaintext answer for any lists', async () => {
    const sessions = await inMemory()
    await fc.assert(
      fc.asyncProperty(aList, aList, (...lists) => check(sessions, operation, protocol, lists.slice(0, 2))),
      { seed: 1, numRuns: 25 },
    )
  })
})

test.each(['dh', 'permuted-oprf'])(
  'a union by %s is right at 65,537 items, and within its traffic',
  async (protocol) => {
    const lists = [0, 30_000].map((first) => numbered(65_537, 100_000 + first).map((item) => item.slice(0, 16)))
    const [{ items, stats }] = await Promise.all(onBoth(await inMemory(), 'union', lists, { protocol }))
    expect(items.toSorted().join()).toBe([...new Set(lists.flat())].sort().join())
    expect(stats.bytesSent + stats.bytesReceived).toBeLessThanOrEqual(protocol === 'dh' ? 7.2e6 : 7.3e6)
  },
)

const fields = async (operation, inputs, ...options) =>
  (await Promise.all(onBoth(await inMemory(), operation, inputs, ...options))).map(withoutStats)

describe('a party gets only what it is meant to learn', () => {
  const [ours, pairs] = [
    ['a', 'b', 'a'],
    [
      ['a', 5],
      ['c', 7],
      ['a', -1],
    ],
  ]
  const whole = { sum: 4n, size: 1 }

  test.each([
    [undefined, [whole, {}]],
    ['sender', [{ size: 1 }, whole]],
    ['both', [whole, whole]],
  ])('from a sum revealed to %s', async (reveal, expected) => {
    expect(await fields('sum', [ours, pairs], { reveal })).toStrictEqual(expected)
  })

  test.each([
    ['cardinality', ['size'], []],
    ['union', ['items'], []],
    ['shares', ['shares', 'size'], ['shares']],
    ['privateId', ['ids', 'universe'], ['ids', 'universe']],
  ])('from %s', async (operation, ...expected) => {
    expect((await fields(operation, [ours, ['a']])).map(Object.keys)).toEqual(expected)
  })
})

describe('a sum', () => {
  test('is exact to the ends of 64 bits, in several columns', async () => {
    const pairs = [
      ['a', [2n ** 63n - 2n, -(2n ** 63n), 0]],
      ['b', [1, 0, -3]],
      ['c', [0, 9, 9]],
    ]
    const [{ sum }] = await fields('sum', [['a', 'b'], pairs], { columns: 3, scale: 2 })
    expect(sum).toEqual([2n ** 63n - 1n, -(2n ** 63n), -3n])
    expect((await fields('sum', [['a'], [['a', [4]]]], { columns: 1 }))[0].sum).toEqual([4n])
  })

  test('adds the values of repeats and spellings once each, and padding adds nothing', async () => {
    const inputs = [
      ['A@x.example', 'a@x.example', 'none'],
      [
        ['a@X.example', 10],
        ['none', 500],
        [' a@x.example', 1],
      ],
    ]
    expect((await fields('sum', inputs, { normalize: email, padTo: 100 }))[0]).toEqual({ sum: 11n, size: 1 })
  })

  test.each([
    ['a fraction', [1, 19.99], {}],
    ['not a number', [1, Number.NaN], {}],
    ['a string', [1, '2'], {}],
    ['an inexact number', [1, 2 ** 53], {}],
    ['too large', [1, 2n ** 63n], {}],
    ['too large a total', [2n ** 62n, 2n ** 62n], {}],
    ['too small a total', [-(2n ** 63n), -1], {}],
    ['an array without columns', [1, [2]], {}],
    ['a short row', [[1, 2], [3]], { columns: 2 }],
    [
      'too large a total in one column',
      [
        [0, 2n ** 62n],
        [0, 2n ** 62n],
      ],
      { columns: 2 },
    ],
  ])('with a value that is %s is refused before anything is sent', async (_, values, options) => {
    const kinds = []
    const watch = (side) => ({
      transform(bytes, controller) {
        for (let at = 0; side === 1 && at < bytes.length; at += 12 + Buffer.from(bytes).readUIntLE(at + 1, 3))
          kinds.push(bytes[at])
        controller.enqueue(bytes)
      },
    })
    const pairs = values.map((value, position) => [`item${position}`, value])
    const [theirs, ours] = await failures(onBoth(await overStreams(watch), 'sum', [['a'], pairs], options))
    expect([theirs.code, ours.code, ours.message]).toEqual([
      'ABORTED',
      'INVALID_INPUT',
      expect.stringContaining('position 1'),
    ])
    expect([kinds.includes(0xf9), kinds.at(-1)]).toEqual([false, 0xfd])
  })

  test.each([
    ['columns', { columns: 1 }, {}],
    ['scale', { scale: 2 }, { scale: 3 }],
    ['reveal', { reveal: 'sender' }, {}],
  ])('whose %s differs is a MISMATCH', async (name, ours, theirs) => {
    for (const error of await failures(onBoth(await inMemory(), 'sum', [[], []], ours, theirs))) {
      expect(error).toMatchObject({ code: 'MISMATCH', message: expect.stringContaining(`disagree on ${name}`) })
    }
  })
})

describe('a union', () => {
  test("gives the peer's items normalised, in the type that the peer gave", async () => {
    const inputs = [
      [' A@x.example', Buffer.from('B@x.example'), 'none'],
      ['a@X.example', Buffer.from('C@x.example ')],
    ]
    const bytes = (text) => new TextEncoder().encode(text)
    expect(await fields('union', inputs, { normalize: email, reveal: 'both' })).toStrictEqual([
      { items: [...inputs[0].slice(0, 2), bytes('c@x.example')] },
      { items: [...inputs[1], bytes('b@x.example')] },
    ])
  })

  test('carries items of up to 2^20 bytes both ways', async () => {
    await check(await inMemory(), 'union', 'dh', [
      ['a', 'x'.repeat(2 ** 20)],
      ['a', new Uint8Array(2 ** 20 - 1).fill(7), 'b'],
    ])
  })
})

test('padding hides the size and the longest item of shares, and adds only shares of zero', async () => {
  const [received, sent] = await fields('shares', [['ab'], ['ab', 'c']], { padTo: 30 }, { padTo: 50, padLengthTo: 4 })
  const joined = received.shares.map((share, place) => share.map((byte, i) => byte ^ sent.shares[place][i]).join())
  expect([received.size, joined.sort()]).toEqual([1, [...Array(49).fill('0,0,0,0'), '97,98,0,0']])
})

test.each([
  ['union', { padTo: 9 }, 'UNSUPPORTED'],
  ['privateId', { padTo: 9 }, 'UNSUPPORTED'],
  ['cardinality', { protocol: 'kkrt' }, 'UNSUPPORTED'],
  ['sum', { security: 'malicious' }, 'UNSUPPORTED'],
  ['privateId', { reveal: 'receiver' }, 'INVALID_INPUT'],
  ['cardinality', { reveal: 'sender' }, 'INVALID_INPUT'],
  ['cardinality', { columns: 2 }, 'INVALID_INPUT'],
  ['sum', { scale: 19 }, 'INVALID_INPUT'],
])('%s with %j is %s', async (operation, options, code) => {
  expect(await codes(onBoth(await inMemory(), operation, [[], []], options))).toEqual([code, code])
})

describe.each(ENGINES)('curve work on the %s engine', (engine) => {
  test.each([1, 2, 5])('gives the same answer and traffic with threads: %i', async (threads) => {
    const inputs = [numbered(4096), numbered(4096, 1000)]
    const [{ size, stats }] = await Promise.all(
      onBoth(await inMemory({ engine, threads }), 'cardinality', inputs, { protocol: 'dh' }),
    )
    expect([size, stats.bytesSent + stats.bytesReceived]).toEqual([3096, expect.toSatisfy((bytes) => bytes < 300_000)])
  })

  test('keeps the link alive, and can be cancelled midway', async () => {
    const controller = new AbortController()
    const onProgress = ({ fraction }) => fraction > 0.2 && controller.abort()
    const sessions = await overSocket({ engine, timeoutMs: 700 }, { engine, threads: 1 })
    // The receiver hears no data while the sender works through its own items.
    const running = onBoth(
      sessions,
      'privateId',
      [['a'], numbered(20_000)],
      {},
      { signal: controller.signal, onProgress },
    )
    expect(await codes(running)).toEqual(['ABORTED', 'ABORTED'])
    await expectNextSessionWorks(engine)
  })
})
