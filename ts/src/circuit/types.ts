/** The public types of the circuit builder. */

import type { Amount } from '../types.js'

/** Whether a value belongs to one match, or is a total over all of them. The two never mix. */
export type Scope = 'match' | 'total'

/** A secret integer. Arithmetic is exact: each result is as wide as it needs to be. */
export interface Int<S extends Scope> {
  readonly scope?: S
  add(other: Int<S> | Amount): Int<S>
  sub(other: Int<S> | Amount): Int<S>
  mul(other: Int<S> | Amount): Int<S>
  eq(other: Int<S> | Amount): Bool<S>
  ne(other: Int<S> | Amount): Bool<S>
  lt(other: Int<S> | Amount): Bool<S>
  lte(other: Int<S> | Amount): Bool<S>
  gt(other: Int<S> | Amount): Bool<S>
  gte(other: Int<S> | Amount): Bool<S>
}

/** A secret condition. It is an object, so `if`, `&&` and `?:` always take it as true: use its methods. */
export interface Bool<S extends Scope> {
  readonly scope?: S
  and(other: Bool<S>): Bool<S>
  or(other: Bool<S>): Bool<S>
  not(): Bool<S>
  select(ifTrue: Int<S> | Amount, ifFalse: Int<S> | Amount): Int<S>
}

/** The common items, or some of them. Each function is called once, to describe what happens to every match. */
export interface Matches<Row> {
  where(condition: (match: Row) => Bool<'match'>): Matches<Row>
  /** One group for each category from zero to its largest. */
  groupBy(category: (match: Row) => Int<'match'>): Array<Matches<Row>>
  count(): Int<'total'>
  sum(value: (match: Row) => Int<'match'>): Int<'total'>
  min(value: (match: Row) => Int<'match'>, ifNone: Int<'total'> | Amount): Int<'total'>
  max(value: (match: Row) => Int<'match'>, ifNone: Int<'total'> | Amount): Int<'total'>
}

/** The least and the most of each value that a party brings with an item. */
export type Ranges = Record<string, readonly [Amount, Amount]>

export interface Match<Receiver, Sender> {
  receiver: { [Name in keyof Receiver]: Int<'match'> }
  sender: { [Name in keyof Sender]: Int<'match'> }
}

export type Output = Int<'total'> | Bool<'total'> | readonly Output[] | { readonly [name: string]: Output }

export type Opened<T> =
  T extends Int<'total'> ? bigint : T extends Bool<'total'> ? boolean : { -readonly [Key in keyof T]: Opened<T[Key]> }
