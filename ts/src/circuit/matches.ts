/** The aggregates: the only way from the values of single matches to totals. Each ignores their order. */

import { HushsetError, invalid } from '../errors.js'
import { isAmount } from '../options.js'
import { Gates, type Wire } from './gates.js'
import type { Int, Matches } from './types.js'
import { refuseSurplus, SecretInt, wireOf, wordOf } from './values.js'
import { addRows, constant, isEqual, select, spanning, type Word, weighBits, widthOf } from './words.js'

/** The largest receiver that any circuit protocol takes. */
const MOST_MATCHES = 2n ** 22n
/** The core's width for a share of a count. */
const SHARE_BITS = 24
const MAX_CATEGORIES = 1024n

/** The two circuits, and the wires that the core carries from the first to the second. */
export class Stages {
  readonly perMatch = new Gates(false)
  readonly totals = new Gates(true)
  /** For each counted wire: both parties' shares of its count, and their sum. */
  readonly counts = new Map<Wire, { shares: Wire[]; word: Word }>()
  readonly maxima: Array<{ operand: Wire[]; result: Wire[] }> = []

  count(wire: Wire): Word {
    if (wire === 0) return constant(0n)
    const known = this.counts.get(wire)
    if (known) return known.word
    const [shares, range] = [this.totals.inputs(2 * SHARE_BITS), spanning(0n, MOST_MATCHES)]
    const word = addRows(
      this.totals,
      range,
      [0, SHARE_BITS].map((start) => shares.slice(start, start + widthOf(range))),
    )
    this.counts.set(wire, { shares, word })
    return word
  }

  maximum(operand: Wire[]): Wire[] {
    const result = this.totals.inputs(operand.length)
    this.maxima.push({ operand, result })
    return result
  }
}

/** The matches in which `isIn` is one. In any other slot the values are garbage, so every aggregate masks by it. */
export class Selection<Row> implements Matches<Row> {
  readonly #stages: Stages
  readonly #row: Row
  readonly #isIn: Wire

  constructor(stages: Stages, row: Row, isIn: Wire) {
    this.#stages = stages
    this.#row = row
    this.#isIn = isIn
  }

  where(condition: (match: Row) => unknown, ...surplus: unknown[]): Matches<Row> {
    refuseSurplus(surplus)
    return this.#narrowed(wireOf(this.#call(condition), this.#stages.perMatch))
  }

  count(...surplus: unknown[]): Int<'total'> {
    refuseSurplus(surplus)
    return new SecretInt(this.#stages.totals, this.#stages.count(this.#isIn))
  }

  sum(value: (match: Row) => unknown, ...surplus: unknown[]): Int<'total'> {
    refuseSurplus(surplus)
    const [stages, word] = [this.#stages, this.#word(value)]
    const range = spanning(0n, word.min * MOST_MATCHES, word.max * MOST_MATCHES)
    const ones = (bit: Wire): Word => stages.count(stages.perMatch.and(this.#isIn, bit))
    return new SecretInt(stages.totals, weighBits(stages.totals, range, word, ones))
  }

  min(value: (match: Row) => unknown, ifNone: unknown, ...surplus: unknown[]): Int<'total'> {
    refuseSurplus(surplus)
    return this.#extreme(this.#word(value), 1, ifNone)
  }

  max(value: (match: Row) => unknown, ifNone: unknown, ...surplus: unknown[]): Int<'total'> {
    refuseSurplus(surplus)
    return this.#extreme(this.#word(value), 0, ifNone)
  }

  groupBy(category: (match: Row) => unknown, ...surplus: unknown[]): Array<Matches<Row>> {
    refuseSurplus(surplus)
    const word = this.#word(category)
    if (word.min < 0n) throw invalid("groupBy needs a category that cannot be negative, since it is the group's index.")
    if (word.max >= MAX_CATEGORIES)
      throw new HushsetError(
        'LIMIT_EXCEEDED',
        `groupBy makes at most ${MAX_CATEGORIES} groups. Narrow the category's range.`,
      )
    const isIn = (index: bigint): Wire => (index < word.min ? 0 : isEqual(this.#stages.perMatch, word, constant(index)))
    return Array.from({ length: Number(word.max) + 1 }, (_, index) => this.#narrowed(isIn(BigInt(index))))
  }

  /** The core finds the largest of unsigned numbers. Flipping bits turns any order into that, and a top bit marks a match. */
  #extreme(word: Word, isReversed: Wire, ifNone: unknown): Int<'total'> {
    const { perMatch, totals } = this.#stages
    if (ifNone === undefined) throw invalid('min and max need a second argument: their result when nothing matches.')
    const flipped = (gates: Gates, bits: Wire[]): Wire[] =>
      bits.map((bit, place) => gates.xor(bit, isReversed ^ Number(word.min < 0n && place === word.bits.length - 1)))
    const operand = [...flipped(perMatch, word.bits), 1].map((bit) => perMatch.and(this.#isIn, bit))
    const result = this.#stages.maximum(operand)
    const found = { ...word, bits: flipped(totals, result.slice(0, -1)) }
    return new SecretInt(totals, select(totals, result.at(-1) as Wire, found, wordOf(ifNone, totals)))
  }

  #narrowed(condition: Wire): Matches<Row> {
    return new Selection(this.#stages, this.#row, this.#stages.perMatch.and(this.#isIn, condition))
  }

  #word(value: (match: Row) => unknown): Word {
    const given = this.#call(value)
    // It is most likely what `===` or `?:` made of a secret.
    if (isAmount(given))
      throw invalid("An aggregate's function gave a plain number. Use eq and select in place of === and ?:.")
    return wordOf(given, this.#stages.perMatch)
  }

  #call(expression: (match: Row) => unknown): unknown {
    if (typeof expression !== 'function')
      throw invalid('An aggregate takes a function of one match, such as ({ sender }) => sender.price.')
    return expression(this.#row)
  }
}
