import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { aList } from '../support/arbitrary.js'
import { ENGINES, inMemory, onBoth, overSocket, overStreams, PAIRINGS } from '../support/sessions.js'
import { keyOf, numbered, plainIntersection, SWEEP, withoutStats } from '../support/sets.js'

const CASES = ['kkrt', 'vole'].flatMap((protocol) => PAIRINGS.map((engines) => [protocol, ...engines]))

describe.each(CASES)('by %s, a %s receiver and a %s sender, over a WebSocket', (protocol, engine, senderEngine) => {
  const open = () => overSocket({ engine }, { engine: senderEngine })

  test.each(SWEEP)('%i against %i from %i equals the plaintext answer', async (size, peerSize, first) => {
    const [ours, theirs] = [numbered(size), numbered(peerSize, first).reverse()]
    const results = await Promise.all(onBoth(await open(), 'intersect', [ours, theirs], { reveal: 'both', protocol }))
    expect(results.map(withoutStats)).toEqual([plainIntersection(ours, theirs), plainIntersection(theirs, ours)])
    expect(results.map(({ stats }) => [stats.engine, stats.peerSize])).toEqual([
      [engine, peerSize],
      [senderEngine, size],
    ])
    if ([engine, senderEngine].includes('wasm')) expect(results[0].stats.suite).toBe('chacha')
  })

  test('any lists equal the plaintext answer', async () => {
    const sessions = await open()
    const property = fc.asyncProperty(aList, aList, fc.nat(50), async (ours, theirs, extra) => {
      const options = { reveal: 'both', protocol, padTo: Math.max(ours.length, theirs.length) + extra }
      const results = await Promise.all(onBoth(sessions, 'intersect', [ours, theirs], options))
      expect(results.map(withoutStats)).toEqual([
        plainIntersection(ours, theirs, keyOf),
        plainIntersection(theirs, ours, keyOf),
      ])
      expect(results[0].stats.peerSize).toBe(options.padTo)
    })
    await fc.assert(property, { seed: 1, numRuns: 30 })
  })

  test('a lookup gives each value in the type that it was given in', async () => {
    const kinds = [
      (i) => `\ufeff€${i}`,
      (i) => Uint8Array.of(i, 255),
      () => '',
      () => new Uint8Array(),
      (i) => 'x'.repeat(i % 200),
    ]
    const table = new Map(numbered(9000).map((item, i) => [item, kinds[i % kinds.length](i)]))
    const ours = [...numbered(6000, 5000).reverse(), 'user5000@example.com']
    const results = await Promise.all(onBoth(await open(), 'lookup', [ours, table], { reveal: 'both', protocol }))
    const expected = [plainIntersection(ours, [...table.keys()]), plainIntersection([...table.keys()], ours)]
    expect(results.map(withoutStats)).toStrictEqual(
      expected.map((found) => ({ ...found, values: found.items.map((item) => table.get(item)) })),
    )
  })
})

describe.each(ENGINES)('on the %s engine', (engine) => {
  test.each(['intersect', 'lookup'])('the sender of %s gets only statistics', async (operation) => {
    const theirs = operation === 'lookup' ? [['a', 'value']] : ['a']
    const [received, sent] = await Promise.all(onBoth(await inMemory({ engine }), operation, [['a'], theirs]))
    expect([received.size, Object.keys(sent)]).toEqual([1, ['stats']])
  })

  test('statistics add up, and progress never falls', async () => {
    const seen = []
    const inputs = [[...numbered(50_000), '', 'user1@example.com', 'user1@example.com'], numbered(20_000)]
    const running = onBoth(
      await inMemory({ engine }),
      'intersect',
      inputs,
      { onProgress: (p) => seen.push(p) },
      { protocol: 'kkrt' },
    )
    const [{ stats }, { stats: theirs }] = await Promise.all(running)
    expect(stats).toMatchObject({
      protocol: 'kkrt',
      skipped: 1,
      duplicates: 2,
      bytesSent: theirs.bytesReceived,
      bytesReceived: theirs.bytesSent,
    })
    const names = ['input', 'handshake', 'hash', 'setup', 'oprf', 'match', 'close']
    expect([stats.phases.map(({ name }) => name), [...new Set(seen.map(({ phase }) => phase))]]).toEqual([names, names])
    expect(stats.phases.reduce((sum, { ms }) => sum + ms, 0)).toBeCloseTo(stats.ms)
    const fractions = seen.map(({ fraction }) => fraction)
    expect([fractions[0], fractions.at(-1), fractions]).toEqual([0, 1, fractions.toSorted((a, b) => a - b)])
  })

  test('streams work however they are chunked', async () => {
    const rechunk = () => ({
      transform(bytes, controller) {
        for (let at = 0, size = 1; at < bytes.length; at += size, size = 1 + ((size * 7) % 5000)) {
          controller.enqueue(bytes.subarray(at, at + size))
        }
      },
    })
    const inputs = [numbered(20_000), numbered(5000, 18_000)]
    const [result] = await Promise.all(onBoth(await overStreams(rechunk, { engine }), 'intersect', inputs))
    expect(withoutStats(result)).toEqual(plainIntersection(...inputs))
  })

  test('operations that are started together run in order', async () => {
    const sessions = await inMemory({ engine })
    const running = ['a', 'b', 'c'].flatMap((item) => onBoth(sessions, 'intersect', [['a', 'b', 'c'], [item]]))
    expect((await Promise.all(running)).flatMap(({ items }) => items ?? [])).toEqual(['a', 'b', 'c'])
  })
})

test.each([
  ['kkrt', 108],
  ['vole', 35],
])('2^20 items a side by %s take at most %i MB', async (protocol, megabytes) => {
  const inputs = [numbered(2 ** 20), numbered(2 ** 20, 2 ** 19)]
  const [{ indices, stats }] = await Promise.all(onBoth(await inMemory(), 'intersect', inputs, { protocol }))
  expect([indices.length, indices.every((index, i) => index === 2 ** 19 + i)]).toEqual([2 ** 19, true])
  expect(stats.bytesSent + stats.bytesReceived).toBeLessThanOrEqual(1e6 * megabytes)
})
