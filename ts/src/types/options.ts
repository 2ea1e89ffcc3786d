/** The options of each operation. */

import type { Item, Normalizer, Progress, Reveal, Role } from './basics.js'

/** `kkrt` needs the fewest assumptions, and `vole` a third of the traffic. */
export type OprfProtocol = 'kkrt' | 'vole'

/** These show nobody the intersection, nor even its size. */
export type CircuitProtocol = 'circuit' | 'psty19' | 'psty19-stash' | 'psty19-dual'

/** The two constructions of the membership test, which shows the receiver the intersection's size. */
export type MembershipProtocol = 'dh' | 'permuted-oprf'

export interface OperationOptions<V extends string = Reveal, P extends string = string> {
  /** Who learns the result. Both parties must give the same. */
  reveal?: V | undefined
  protocol?: 'auto' | P | undefined
  /** `malicious` holds against a peer that runs altered code. It is for `intersect`, revealed to the receiver. */
  security?: 'semi-honest' | 'malicious' | undefined
  /** Whether `auto` saves time or bytes. The link is slow if either party says so. */
  link?: 'fast' | 'slow' | undefined
  normalize?: Normalizer | undefined
  /** Announce this many items instead of the true number. */
  padTo?: number | undefined
  /** Refuse a peer that announces more items. 2^24 by default. */
  maxPeerSize?: number | undefined
  /** Refuse a peer that announces fewer items. */
  minPeerSize?: number | undefined
  /** Cancels the operation, and with it the session. */
  signal?: AbortSignal | undefined
  onProgress?: ((progress: Progress) => void) | undefined
}

export interface IntersectOptions<V extends string = Reveal> extends OperationOptions<V, OprfProtocol | 'dh' | 'rr17'> {
  /** How many runs a larger input is split into. Together they are then as safe as one. Both parties must give the same. */
  buckets?: number | undefined
}

export interface PaddedOptions<V extends string = Reveal, P extends string = string> extends OperationOptions<V, P> {
  /** Announce this length in bytes instead of that of the longest item or value to be sent. */
  padLengthTo?: number | undefined
}

export type SumReveal = Reveal | 'sender'

export interface CardinalityOptions<
  V extends string = Reveal,
  E extends number | undefined = number | undefined,
  P extends string = MembershipProtocol | CircuitProtocol | 'fhe',
> extends OperationOptions<V, P> {
  /** Adds noise for differential privacy. Smaller is more private. Both parties must give the same. */
  epsilon?: E
}

export interface SumOptions<
  V extends SumReveal = SumReveal,
  C extends number | undefined = number | undefined,
  H extends boolean | undefined = boolean | undefined,
  E extends number | undefined = number | undefined,
> extends CardinalityOptions<V, E, MembershipProtocol | CircuitProtocol> {
  /** Whether nobody learns how many items are common, as with `epsilon`. Both parties must give the same. */
  hideSize?: H
  /** With `epsilon`: each item's value is moved into this range. Both parties must give the same. */
  clamp?: readonly [least: Amount, most: Amount] | undefined
  /** How many values each item has. Values and the sum are then arrays. Both parties must give the same. */
  columns?: C
  /** How many decimal places the integers stand for. Both parties must give the same. */
  scale?: number | undefined
}

/** A safe integer, or a bigint that fits in 64 bits. */
export type Amount = number | bigint

export interface ThresholdOptions<V extends Reveal = Reveal, I extends boolean = boolean>
  extends OperationOptions<V, CircuitProtocol> {
  /** Both parties must give the same. */
  atLeast: number
  /** Both learn `reached`, and if it is true `intersect` follows. Both parties must give the same. */
  thenIntersect?: I | undefined
}

/** From `hushset/circuit`. Its parameters are the names of each party's values, and its outputs. */
export interface Circuit<Receiver extends string = string, Sender extends string = string, Outputs = unknown> {
  /** For the compiler alone. */
  readonly '~types': { receiver: Receiver; sender: Sender; outputs: Outputs }
}

/** An item with the values that the circuit names for this role, or a bare item if it names none. */
export type EntryFor<C extends Circuit, R extends Role> = [C['~types'][R]] extends [never]
  ? Item
  : readonly [Item, Record<C['~types'][R], Amount>]

export interface ComputeOptions<V extends Reveal = Reveal, C extends Circuit = Circuit>
  extends OperationOptions<V, CircuitProtocol> {
  /** Both parties must give the same. */
  circuit: C
}
