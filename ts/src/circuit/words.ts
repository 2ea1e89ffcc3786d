/**
 * Integer arithmetic on wires. A word knows its range, and is as wide as that needs, so nothing overflows.
 * Its bits go lowest first, in two's complement if it can be negative.
 */

import type { Gates, Wire } from './gates.js'

export interface Range {
  min: bigint
  max: bigint
}

export interface Word extends Range {
  bits: Wire[]
}

const bitLength = (value: bigint): number => (value > 0n ? value.toString(2).length : 0)

export function widthOf({ min, max }: Range): number {
  return min < 0n ? 1 + Math.max(bitLength(-min - 1n), bitLength(max)) : bitLength(max)
}

export function spanning(...values: bigint[]): Range {
  const sorted = values.sort((a, b) => Number(a - b))
  return { min: sorted[0] as bigint, max: sorted.at(-1) as bigint }
}

export function constant(value: bigint): Word {
  const range = spanning(value)
  return { ...range, bits: Array.from({ length: widthOf(range) }, (_, bit) => Number((value >> BigInt(bit)) & 1n)) }
}

/** The word times 2^shift, modulo 2^width. */
function extend({ bits, min }: Word, width: number, shift = 0): Wire[] {
  const sign = min < 0n ? (bits.at(-1) as Wire) : 0
  return Array.from({ length: width }, (_, bit) => (bit < shift ? 0 : (bits[bit - shift] ?? sign)))
}

/** The sum and the carry of three bits, by one AND. */
function addBits(gates: Gates, a: Wire, b: Wire, c: Wire): [Wire, Wire] {
  const either = gates.xor(a, c)
  return [gates.xor(either, b), gates.xor(c, gates.and(either, gates.xor(b, c)))]
}

/** The carry into each place. */
function carriesOf(gates: Gates, a: Wire[], b: Wire[], first: Wire): Wire[] {
  const carries = [first]
  if (!gates.isShallow) {
    for (const [place, bit] of a.entries())
      carries.push(addBits(gates, bit, b[place] as Wire, carries[place] as Wire)[1])
    return carries
  }
  // Sklansky's adder: whether each run of places makes a carry, and whether it passes one on.
  const makes = [first, ...a.map((bit, place) => gates.and(bit, b[place] as Wire))]
  const passes = [0, ...a.map((bit, place) => gates.xor(bit, b[place] as Wire))]
  for (let span = 1; span < makes.length; span *= 2) {
    for (const [place, pass] of passes.entries()) {
      if (!(place & span)) continue
      const below = (place & -span) - 1
      makes[place] = gates.xor(makes[place] as Wire, gates.and(pass, makes[below] as Wire))
      passes[place] = gates.and(pass, passes[below] as Wire)
    }
  }
  return makes
}

/** Adds rows of the range's width, and a carry. The sum must lie in the range. */
export function addRows(gates: Gates, range: Range, given: Wire[][], carry: Wire = 0): Word {
  const rows = given.filter((row) => row.some((bit) => bit !== 0))
  while (rows.length > 2) {
    const [a, b, c] = rows.splice(0, 3) as [Wire[], Wire[], Wire[]]
    const added = a.map((bit, place) => addBits(gates, bit, b[place] as Wire, c[place] as Wire))
    rows.push(
      added.map(([sum]) => sum),
      [0, ...added.slice(0, -1).map(([, next]) => next)],
    )
  }
  const zeros = Array<Wire>(widthOf(range)).fill(0)
  const [a = zeros, b = zeros] = rows
  const carries = carriesOf(gates, a, b, carry)
  return { ...range, bits: a.map((bit, place) => gates.xor(gates.xor(bit, b[place] as Wire), carries[place] as Wire)) }
}

export function add(gates: Gates, a: Word, b: Word): Word {
  const range = { min: a.min + b.min, max: a.max + b.max }
  return addRows(
    gates,
    range,
    [a, b].map((word) => extend(word, widthOf(range))),
  )
}

export function subtract(gates: Gates, a: Word, b: Word): Word {
  const range = { min: a.min - b.max, max: a.max - b.min }
  const width = widthOf(range)
  return addRows(gates, range, [extend(a, width), extend(b, width).map((bit) => gates.not(bit))], 1)
}

/** Σ 2^i·term(bit i of `word`), where a sign bit counts negatively. The sum must lie in the range. */
export function weighBits(gates: Gates, range: Range, word: Word, term: (bit: Wire) => Word): Word {
  const rows = word.bits.map((bit, shift) => extend(term(bit), widthOf(range), shift))
  if (word.min < 0n) rows.push((rows.pop() as Wire[]).map((bit) => gates.not(bit)))
  return addRows(gates, range, rows, word.min < 0n ? 1 : 0)
}

export function multiply(gates: Gates, a: Word, b: Word): Word {
  const range = spanning(a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max)
  return weighBits(gates, range, b, (bit) => select(gates, bit, a, constant(0n)))
}

export function isLess(gates: Gates, a: Word, b: Word): Wire {
  const { min, max, bits } = subtract(gates, a, b)
  return min >= 0n ? 0 : max < 0n ? 1 : (bits.at(-1) as Wire)
}

export function isEqual(gates: Gates, a: Word, b: Word): Wire {
  const width = widthOf(spanning(a.min, a.max, b.min, b.max))
  const theirs = extend(b, width)
  const same = extend(a, width).map((bit, place) => gates.not(gates.xor(bit, theirs[place] as Wire)))
  while (same.length > 1) same.push(gates.and(same.shift() as Wire, same.shift() as Wire))
  return same[0] ?? 1
}

export function select(gates: Gates, condition: Wire, a: Word, b: Word): Word {
  const range = spanning(a.min, a.max, b.min, b.max)
  const ifTrue = extend(a, widthOf(range))
  const choose = (bit: Wire, place: number): Wire =>
    gates.xor(bit, gates.and(condition, gates.xor(bit, ifTrue[place] as Wire)))
  return { ...range, bits: extend(b, widthOf(range)).map(choose) }
}
