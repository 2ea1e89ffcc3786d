import fc from 'fast-check'
import { HushsetError } from 'hushset'
import { circuit } from 'hushset/circuit'
import { describe, expect, test } from 'vitest'
import { bundle } from '../support/browser.js'
import { CIRCUIT_PROTOCOLS } from '../support/operations.js'
import { aProgram, plainCompute } from '../support/programs.js'
import { codes, failures, inMemory, onBoth, overSocket, PAIRINGS } from '../support/sessions.js'
import { numbered, withoutStats } from '../support/sets.js'

const outputs = async (sessions, lists, ...options) =>
  (await Promise.all(onBoth(await sessions, 'compute', lists, ...options))).map(withoutStats)

test('random circuits agree with a plain evaluator', async () => {
  const sessions = await inMemory()
  const property = fc.asyncProperty(
    aProgram,
    fc.constantFrom(...CIRCUIT_PROTOCOLS),
    async ({ receiver, sender, describe }, protocol) => {
      const [built, lists] = [
        circuit({ receiver: receiver.ranges, sender: sender.ranges }, describe),
        [receiver.list, sender.list],
      ]
      expect(await outputs(sessions, lists, { circuit: built, protocol })).toEqual([plainCompute(describe, lists), {}])
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 120, endOnFailure: true })
})

const RANGES = { receiver: { day: [0, 400] }, sender: { cents: [-5000, 100_000], kind: [0, 4], wide: [0, 2n ** 70n] } }

const report = (matches) => ({
  late: matches.where(({ receiver }) => receiver.day.gt(200)).count(),
  byKind: matches.groupBy(({ sender }) => sender.kind).map((group) => group.sum(({ sender }) => sender.cents)),
  extremes: { least: matches.min(({ sender }) => sender.cents, 0), most: matches.max(({ sender }) => sender.wide, -1) },
})

const listsOf = (size) => [
  numbered(size).map((item, i) => [item, { day: i % 401 }]),
  numbered(size, size >> 1).map((item, i) => [
    item,
    { cents: ((i * 7919) % 105_001) - 5000, kind: i % 5, wide: 2n ** 69n + BigInt(i % 977) },
  ]),
]

test.each(PAIRINGS)('counts, sums by category and extremes are right from %s to %s', async (engine, senderEngine) => {
  const [sessions, options] = [
    await overSocket({ engine }, { engine: senderEngine }),
    { circuit: circuit(RANGES, report), reveal: 'both' },
  ]
  for (const lists of [0, 1, 700].map(listsOf))
    expect(await outputs(sessions, lists, options)).toEqual(Array(2).fill(plainCompute(report, lists, 5)))
})

test.each([
  ['fast', 70_000, 'circuit'],
  ['slow', 4000, 'circuit'],
  ['fast', 3000, 'psty19-dual'],
])(
  'they are right on a %s link with %i items by %s, across chunks and with silent OTs',
  async (link, size, protocol) => {
    const lists = listsOf(size)
    expect((await outputs(inMemory(), lists, { circuit: circuit(RANGES, report), link, protocol }))[0]).toEqual(
      plainCompute(report, lists, 5),
    )
  },
)

describe('input', () => {
  const total = (ranges) => ({
    circuit: circuit({ sender: ranges }, (matches) => ({ total: matches.sum(({ sender }) => sender.n) })),
  })
  const options = total({ n: [1, 9] })

  test('a party with no values brings items; repeats count once, and padding counts for nothing', async () => {
    const lists = [
      ['a', 'a', 'b', ''],
      [
        ['a', { n: 3, other: 'ignored' }],
        ['a', { n: 3n }],
        ['', { n: 1 }],
        ['c', { n: 9 }],
      ],
    ]
    expect(await outputs(inMemory(), lists, { ...options, padTo: 30 })).toEqual([{ total: 3n }, {}])
  })

  test('traffic is the same whatever matches, and for an empty padded set', async () => {
    const traffic = async (theirs) => {
      const [{ stats }] = await Promise.all(
        onBoth(await inMemory(), 'compute', [['a'], theirs], { ...options, padTo: 9 }),
      )
      return stats.phases.map(({ bytesSent, bytesReceived }) => [bytesSent, bytesReceived])
    }
    expect(await traffic([['a', { n: 1 }]])).toEqual(await traffic([]))
  })

  test.each([
    [[['a', { n: 10 }]]],
    [[['a', { n: 0 }]]],
    [[['a', { n: 1.5 }]]],
    [[['a', {}]]],
    [[['a', 4]]],
    [['a']],
    [
      [
        ['a', { n: 1 }],
        ['a', { n: 2 }],
      ],
    ],
  ])('%j is refused', async (theirs) => {
    expect(await codes(onBoth(await inMemory(), 'compute', [['a'], theirs], options))).toEqual([
      'ABORTED',
      'INVALID_INPUT',
    ])
  })

  test.each([{}, { circuit: {} }, { circuit: () => {} }, { ...options, padLengthTo: 9 }])(
    'the options %o are refused',
    async (given) => {
      expect(await codes(onBoth(await inMemory(), 'compute', [[], []], given))).toEqual([
        'INVALID_INPUT',
        'INVALID_INPUT',
      ])
    },
  )

  test('circuits that differ in a gate, a range or a name are a mismatch, but not in the order of writing', async () => {
    const others = [
      total({ n: [0, 9] }),
      { circuit: circuit({ sender: { n: [1, 9] } }, (matches) => ({ other: matches.sum(({ sender }) => sender.n) })) },
      {
        circuit: circuit({ sender: { n: [1, 9] } }, (matches) => ({
          total: matches.where(({ sender }) => sender.n.gt(1)).sum(({ sender }) => sender.n),
        })),
      },
    ]
    for (const other of others) {
      const errors = await failures(onBoth(await inMemory(), 'compute', [[], []], options, other))
      expect(errors.map(({ code, message }) => [code, message.includes('circuit')])).toEqual(
        Array(2).fill(['MISMATCH', true]),
      )
    }
    const reordered = [total({ m: [0, 1], n: [1, 9] }), total({ n: [1, 9], m: [0, 1] })]
    expect(await outputs(inMemory(), [[], []], ...reordered)).toEqual([{ total: 0n }, {}])
  })
})

describe('the builder', () => {
  function refusal(describe, values = { sender: { n: [0, 9] } }) {
    try {
      circuit(values, describe)
    } catch (error) {
      return error instanceof HushsetError && error.code
    }
  }
  function escaped(matches) {
    let value
    matches.sum(({ sender }) => (value = sender.n))
    return value
  }

  test.each([
    ['returns a value of one match', (matches) => ({ n: escaped(matches) })],
    ['returns a condition of one match', (matches) => ({ n: escaped(matches).gt(1) })],
    ['adds one to a total', (matches) => ({ n: matches.count().add(escaped(matches)) })],
    ['falls back on one', (matches) => ({ n: matches.max(({ sender }) => sender.n, escaped(matches)) })],
    ['uses a total for each match', (matches) => ({ n: matches.sum(() => matches.count()) })],
    ['uses an operator', (matches) => ({ n: matches.where(({ sender }) => sender.n > 3).count() })],
    ['tests a secret with ===', (matches) => ({ n: matches.sum(({ sender }) => (sender.n === 2 ? sender.n : 0)) })],
    [
      'gives and a second condition',
      (matches) => ({ n: matches.count().gt(1).and(matches.count().gt(2), matches.count().gt(3)) }),
    ],
    ['gives count a condition', (matches) => ({ n: matches.count(({ sender }) => sender.n.gt(1)) })],
    ['gives a plain condition', (matches) => ({ n: matches.where(() => true).count() })],
    ['names no value of the party', (matches) => ({ n: matches.sum(({ sender }) => sender.m) })],
    ['multiplies by a fraction', (matches) => ({ n: matches.count().mul(0.5) })],
    ['has no result for an empty maximum', (matches) => ({ n: matches.max(({ sender }) => sender.n) })],
    [
      'groups by what may be negative',
      (matches) => ({ n: matches.groupBy(({ sender }) => sender.n.sub(1))[0].count() }),
    ],
    ['returns a bare total', (matches) => matches.count()],
    ['names an output stats', (matches) => ({ stats: matches.count() })],
    ['returns the matches', (matches) => ({ matches })],
  ])('refuses a function that %s', (_, describe) => {
    expect(refusal(describe)).toBe('INVALID_INPUT')
  })

  test('refuses bad ranges, and circuits past its limits', () => {
    const count = (matches) => ({ n: matches.count() })
    const ranges = [
      { sender: { n: [9, 0] } },
      { sender: { n: [0, 0.5] } },
      { sender: { n: 9 } },
      { reciever: {} },
      { sender: { n: [0, 2n ** 4096n] } },
    ]
    expect(ranges.map((values) => refusal(count, values))).toEqual([
      ...Array(4).fill('INVALID_INPUT'),
      'LIMIT_EXCEEDED',
    ])
    const square = (matches) => ({ n: matches.sum(({ sender }) => sender.n.mul(sender.n)) })
    expect(refusal(square, { sender: { n: [0, 2n ** 2000n] } })).toBe('LIMIT_EXCEEDED')
  })

  test('stays out of the main entry', async () => {
    const holdsBuilder = async (entry) => (await bundle(`export * from '${entry}'`)).includes('groupBy')
    expect([await holdsBuilder('hushset'), await holdsBuilder('hushset/circuit')]).toEqual([false, true])
  })
})
