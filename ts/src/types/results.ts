/** What each operation gives. */

import type { EngineName, Item, Reveal, Role } from './basics.js'
import type { SumReveal } from './options.js'

export interface PhaseStats {
  name: string
  ms: number
  bytesSent: number
  bytesReceived: number
}

export interface Stats {
  protocol: string
  engine: EngineName
  suite: 'aes' | 'chacha'
  /** The size that the peer announced, which includes its padding. */
  peerSize: number
  bytesSent: number
  bytesReceived: number
  ms: number
  /** Items that were empty, or that the normaliser rejected. */
  skipped: number
  /** Items that repeated an earlier one. */
  duplicates: number
  phases: PhaseStats[]
}

/** All that a party gets when the result is not revealed to it. */
export interface Completed {
  stats: Stats
}

export interface Intersection<T> extends Completed {
  /** The caller's own items, as given, in input order: the first spelling of each. */
  items: T[]
  /** Every matching input position, repeats included. */
  indices: number[]
  /** How many distinct items matched. */
  size: number
}

export interface Found<T, U> extends Intersection<T> {
  /** The sender's value for each of `items`, in the type that it was given in. */
  values: U[]
}

export interface Counted extends Completed {
  /** How many distinct items both parties hold. With `epsilon` it is noisy, and can be negative. */
  size: number
}

export interface Summed<C extends number | undefined> extends Completed {
  sum: C extends number ? bigint[] : bigint
}

/** Whoever `reveal` names gets the sum and `Size`. The receiver gets `Size` in any case. */
export type SumResult<
  R extends Role,
  V extends SumReveal,
  C extends number | undefined,
  Size = Counted,
> = R extends 'receiver'
  ? V extends 'sender'
    ? Size
    : Summed<C> & Size
  : V extends 'receiver'
    ? Completed
    : Summed<C> & Size

export interface Reached<Is extends boolean = boolean> extends Completed {
  /** Whether the parties have at least `atLeast` items in common. */
  reached: Is
}

export type ThresholdResult<R extends Role, V extends Reveal, I extends boolean, T> = I extends true
  ? Reached<false> | (Reached<true> & Revealed<R, V, Intersection<T>>)
  : Revealed<R, V, Reached>

export interface United<T> extends Completed {
  /** The caller's own items as given, then the peer's others, normalised, in no useful order. */
  items: Array<T | Item>
}

export interface Identified extends Completed {
  /** 32 hex digits for each input position, or `null` where the item was skipped. */
  ids: Array<string | null>
  /** The ids of every item that either party holds, sorted. */
  universe: string[]
}

export interface Shared extends Completed {
  /** With the peer's share in the same place, each XORs to a common item padded with zeros, or to zero. */
  shares: Uint8Array[]
}

/** `Result` if this role is told it, and otherwise only the statistics. */
export type Revealed<R extends Role, V extends Reveal, Result> = R extends 'receiver'
  ? Result
  : V extends 'both'
    ? Result
    : Completed
