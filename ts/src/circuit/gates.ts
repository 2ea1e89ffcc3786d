/** A Boolean circuit as it is built. Constants fold, equal gates are shared, and unused ones are dropped. */

import { HushsetError } from '../errors.js'

/** 0 and 1 are those constants. */
export type Wire = number

const MAX_GATES = 2 ** 20
/** Inputs and gates that are later dropped count here. */
const MAX_NODES = 2 * MAX_GATES
const MAX_LISTED = MAX_GATES / 16

const tooLarge = (): HushsetError =>
  new HushsetError(
    'LIMIT_EXCEEDED',
    `A circuit has at most ${MAX_GATES} gates and ${MAX_LISTED} aggregated bits. Narrow its ranges, or use fewer categories.`,
  )

export class Gates {
  /** Whether few rounds matter more than few ANDs, as they do for gates that run only once. */
  readonly isShallow: boolean
  /** For each gate, twice its first input, plus one for an AND. Other wires have −1. */
  readonly #first: number[] = [-1, -1]
  readonly #second: number[] = [-1, -1]
  readonly #known = new Map<number, Wire>()

  constructor(isShallow: boolean) {
    this.isShallow = isShallow
  }

  inputs(count: number): Wire[] {
    return Array.from({ length: count }, () => this.#add(-1, -1))
  }

  xor(a: Wire, b: Wire): Wire {
    if (a > b) return this.xor(b, a)
    if (a === 0 || a === b) return a === b ? 0 : b
    return this.#gate(2 * a, b)
  }

  and(a: Wire, b: Wire): Wire {
    if (a > b) return this.and(b, a)
    if (a <= 1 || a === b) return a === 0 ? 0 : b
    return this.#gate(2 * a + 1, b)
  }

  not(a: Wire): Wire {
    return this.xor(1, a)
  }

  /** The words of the gates that `lists` need, and of the lists, as the core reads them. */
  encode(inputs: Wire[], lists: Wire[][]): number[] {
    const [listed, isNeeded] = [lists.flat(), new Uint8Array(this.#first.length)]
    const inputsOf = (wire: Wire): [number, number] => [this.#first[wire] as number, this.#second[wire] as number]
    for (const wire of listed) isNeeded[wire] = 1
    const needed: Wire[] = []
    for (let wire = isNeeded.length - 1; wire > 1; wire--) {
      const [first, second] = inputsOf(wire)
      if (!isNeeded[wire] || first < 0) continue
      isNeeded[first >> 1] = isNeeded[second] = 1
      needed.push(wire)
    }
    if (needed.length > MAX_GATES || listed.length >= MAX_LISTED) throw tooLarge()
    const numbers = new Uint32Array(isNeeded.length)
    for (const [number, wire] of [0, 1].concat(inputs, needed.reverse()).entries()) numbers[wire] = number
    const numberOf = (wire: Wire): number => numbers[wire] as number
    const gates = needed
      .map(inputsOf)
      .flatMap(([first, second]) => [2 * numberOf(first >> 1) + (first & 1), numberOf(second)])
    return [needed.length].concat(
      gates,
      lists.length,
      lists.flatMap((list) => [list.length].concat(list.map(numberOf))),
    )
  }

  #gate(first: number, second: Wire): Wire {
    const key = first * MAX_NODES + second
    const wire = this.#known.get(key) ?? this.#add(first, second)
    this.#known.set(key, wire)
    return wire
  }

  #add(first: number, second: number): Wire {
    if (this.#first.length >= MAX_NODES) throw tooLarge()
    this.#second.push(second)
    return this.#first.push(first) - 1
  }
}
