/** The secret values that a caller's function works on. */

import { invalid } from '../errors.js'
import { isAmount } from '../options.js'
import type { Gates, Wire } from './gates.js'
import type { Bool, Int, Scope } from './types.js'
import { add, constant, isEqual, isLess, multiply, select, subtract, type Word } from './words.js'

abstract class Secret {
  readonly gates: Gates

  constructor(gates: Gates) {
    this.gates = gates
  }

  /** JavaScript's own operators would otherwise give a constant, and no error. */
  [Symbol.toPrimitive](): never {
    throw invalid("A circuit's values are secret, so operators do not work on them. Use methods such as add and gte.")
  }
}

/** An argument that was dropped in silence could be the condition that withholds a result. */
export function refuseSurplus(surplus: unknown[]): void {
  if (surplus.length > 0)
    throw invalid(
      "A circuit's method was given too many arguments. Chain calls instead, as in a.and(b).and(c), and filter by where.",
    )
}

function only([first, ...surplus]: unknown[]): unknown {
  refuseSurplus(surplus)
  return first
}

function checkScope(value: Secret, gates: Gates): void {
  if (value.gates !== gates)
    throw invalid(
      'A value of one match cannot meet a total, a value of another circuit, or be an output. Aggregate it first.',
    )
}

export function wordOf(value: unknown, gates: Gates): Word {
  if (isAmount(value)) return constant(BigInt(value))
  if (!(value instanceof SecretInt))
    throw invalid("A number in a circuit must be one of the circuit's own, a safe integer or a bigint.")
  checkScope(value, gates)
  return value.word
}

export function wireOf(value: unknown, gates: Gates): Wire {
  if (!(value instanceof SecretBool))
    throw invalid('A condition in a circuit must come from a comparison, such as a.gte(b).')
  checkScope(value, gates)
  return value.wire
}

export class SecretInt<S extends Scope> extends Secret implements Int<S> {
  declare readonly scope?: S
  readonly word: Word

  constructor(gates: Gates, word: Word) {
    super(gates)
    this.word = word
  }

  add(...others: unknown[]): Int<S> {
    return new SecretInt(this.gates, this.#with(add, others))
  }

  sub(...others: unknown[]): Int<S> {
    return new SecretInt(this.gates, this.#with(subtract, others))
  }

  mul(...others: unknown[]): Int<S> {
    return new SecretInt(this.gates, this.#with(multiply, others))
  }

  eq(...others: unknown[]): Bool<S> {
    return new SecretBool(this.gates, this.#with(isEqual, others))
  }

  lt(...others: unknown[]): Bool<S> {
    return new SecretBool(this.gates, this.#with(isLess, others))
  }

  gt(...others: unknown[]): Bool<S> {
    return new SecretBool(this.gates, isLess(this.gates, wordOf(only(others), this.gates), this.word))
  }

  ne(...others: unknown[]): Bool<S> {
    return this.eq(...others).not()
  }

  lte(...others: unknown[]): Bool<S> {
    return this.gt(...others).not()
  }

  gte(...others: unknown[]): Bool<S> {
    return this.lt(...others).not()
  }

  #with<T>(operation: (gates: Gates, a: Word, b: Word) => T, others: unknown[]): T {
    return operation(this.gates, this.word, wordOf(only(others), this.gates))
  }
}

export class SecretBool<S extends Scope> extends Secret implements Bool<S> {
  declare readonly scope?: S
  readonly wire: Wire

  constructor(gates: Gates, wire: Wire) {
    super(gates)
    this.wire = wire
  }

  and(...others: unknown[]): Bool<S> {
    return new SecretBool(this.gates, this.gates.and(this.wire, wireOf(only(others), this.gates)))
  }

  or(...others: unknown[]): Bool<S> {
    const [{ gates, wire }, theirs] = [this, wireOf(only(others), this.gates)]
    return new SecretBool(gates, gates.xor(gates.xor(wire, theirs), gates.and(wire, theirs)))
  }

  not(...surplus: unknown[]): Bool<S> {
    refuseSurplus(surplus)
    return new SecretBool(this.gates, this.gates.not(this.wire))
  }

  select(ifTrue: unknown, ifFalse: unknown, ...surplus: unknown[]): Int<S> {
    refuseSurplus(surplus)
    const { gates, wire } = this
    return new SecretInt(gates, select(gates, wire, wordOf(ifTrue, gates), wordOf(ifFalse, gates)))
  }
}
