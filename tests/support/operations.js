// Each operation's input, and a check of both parties' results against the plaintext answer.

import { deepStrictEqual as equal, ok } from 'node:assert'
import { keyOf, plainIntersection, withoutStats } from './sets.js'

const bytesOf = (item) => (typeof item === 'string' ? new TextEncoder().encode(item) : item)
const distinct = (items) => plainIntersection(items, items, keyOf).items
const common = (ours, theirs) => plainIntersection(ours, theirs, keyOf)
/** Keeps the type in view, and takes the order out of it. */
const asSet = (items) => items.map((item) => `${typeof item} ${keyOf(item)}`).sort()
const amountAt = (position) => (position % 3 === 0 ? -(position + 1) : 2n ** 40n + BigInt(position))

export const OPERATIONS = {
  intersect: {
    check: (results, [ours, theirs]) => equal(results, [common(ours, theirs), common(theirs, ours)]),
  },
  cardinality: {
    check: (results, inputs) => equal(results, Array(2).fill({ size: common(...inputs).size })),
  },
  sum: {
    senderInput: (items) => items.map((item, position) => [item, amountAt(position)]),
    check(results, [ours, theirs]) {
      const { indices, size } = common(theirs, ours)
      equal(
        results,
        Array(2).fill({ sum: indices.reduce((sum, position) => sum + BigInt(amountAt(position)), 0n), size }),
      )
    },
  },
  union: {
    check(results, inputs) {
      for (const [side, { items }] of results.entries()) {
        const own = distinct(inputs[side])
        const others = distinct([...own, ...inputs[1 - side]]).slice(own.length)
        equal([items.slice(0, own.length), asSet(items.slice(own.length))], [own, asSet(others)])
      }
    },
  },
  privateId: {
    check(results, inputs) {
      const [items, ids] = [inputs.flat(), results.flatMap((result) => result.ids)]
      const idOf = new Map(items.map((item, position) => [keyOf(item), ids[position]]).filter(([key]) => key !== ''))
      equal(
        ids,
        items.map((item) => idOf.get(keyOf(item)) ?? null),
      )
      const universe = [...new Set(idOf.values())].sort()
      ok(universe.length === idOf.size && universe.every((id) => /^[0-9a-f]{32}$/.test(id)))
      equal(
        results.map((result) => [result.ids.length, result.universe]),
        inputs.map((input) => [input.length, universe]),
      )
    },
  },
  shares: {
    check([received, sent], [ours, theirs]) {
      const length = theirs.reduce((longest, item) => Math.max(longest, bytesOf(item).length), 0)
      const padded = (item) => Buffer.concat([bytesOf(item)], length).toString('hex')
      const { items, size } = common(theirs, ours)
      const expected = [...items, ...Array(distinct(theirs).length - size).fill('')].map(padded).sort()
      const joined = received.shares.map((share, place) =>
        Buffer.from(share.map((byte, i) => byte ^ sent.shares[place][i])).toString('hex'),
      )
      equal([joined.sort(), sent.shares.length, received.size, sent.size], [expected, expected.length, size, size])
    },
  },
}

/** [operation, protocol], for all the curve work. */
export const CURVE_CASES = Object.keys(OPERATIONS)
  .flatMap((name) => (name === 'intersect' ? ['dh'] : ['dh', 'permuted-oprf']).map((protocol) => [name, protocol]))
  .concat([['privateId', 'vole']])

export const CIRCUIT_PROTOCOLS = ['circuit', 'psty19', 'psty19-stash', 'psty19-dual']

export function inputsFor(operation, [ours, theirs]) {
  return [ours, OPERATIONS[operation].senderInput?.(theirs) ?? theirs]
}

/** `results` are from a run with `reveal: 'both'`. */
export function checkResults(operation, results, lists) {
  OPERATIONS[operation].check(results.map(withoutStats), lists)
}
