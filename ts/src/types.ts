/** The public types of sessions and their operations. */

/** A string is its UTF-8 bytes. */
export type Item = string | Uint8Array

/** Any iterable or async iterable, but not a bare string. */
export type Input<T> = (Iterable<T> | AsyncIterable<T> | ReadableStream<T>) & object

/** The receiver learns the result. The sender learns it only with `reveal: 'both'`. */
export type Role = 'receiver' | 'sender'

export type Reveal = 'receiver' | 'both'

export type EngineName = 'wasm' | 'native'

/** Rewrites each item before it is compared. Both parties must use one of the same name. */
export interface Normalizer {
  readonly name: string
  /** Gives `null` to skip the item. */
  apply(text: string): string | null
}

export interface SessionOptions<R extends Role = Role> {
  role?: R | undefined
  /** `auto` is the native addon where it loads, and WebAssembly elsewhere. */
  engine?: 'auto' | EngineName | undefined
  /** The most threads for curve work. By default one for each core, and in a browser at most 8. */
  threads?: number | undefined
  /** How long the peer may be silent while we wait for it. 30 seconds by default. */
  timeoutMs?: number | undefined
  /** How long one operation may take. No limit by default, except 10 minutes in `serve`. */
  deadlineMs?: number | undefined
  /** Ends the session. */
  signal?: AbortSignal | undefined
}

export interface ConnectOptions<R extends Role = Role> extends SessionOptions<R> {
  /** For the server's `authorize`. It travels in the first frame, never in the URL. */
  token?: string | (() => string | Promise<string>) | undefined
}

export interface ByteStreams {
  readable: ReadableStream<Uint8Array>
  writable: WritableStream<Uint8Array>
}

export interface Progress {
  phase: string
  /** Of the whole operation, from 0 to 1. It never falls. */
  fraction: number
}

/** `kkrt` needs the fewest assumptions, and `vole` a third of the traffic. */
export type OprfProtocol = 'kkrt' | 'vole'

/** The two constructions of the membership test, on which all but `intersect` and `lookup` stand. */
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

export interface PaddedOptions<V extends string = Reveal, P extends string = string> extends OperationOptions<V, P> {
  /** Announce this length in bytes instead of that of the longest item or value to be sent. */
  padLengthTo?: number | undefined
}

export type SumReveal = Reveal | 'sender'

export interface SumOptions<V extends SumReveal = SumReveal, C extends number | undefined = number | undefined>
  extends OperationOptions<V, MembershipProtocol> {
  /** How many values each item has. Values and the sum are then arrays. Both parties must give the same. */
  columns?: C
  /** How many decimal places the integers stand for. Both parties must give the same. */
  scale?: number | undefined
}

/** A safe integer, or a bigint that fits in 64 bits. */
export type Amount = number | bigint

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
  /** How many distinct items both parties hold. */
  size: number
}

export interface Summed<C extends number | undefined> extends Counted {
  sum: C extends number ? bigint[] : bigint
}

/** Whoever `reveal` names gets the sum and the size. The receiver gets the size in any case. */
export type SumResult<R extends Role, V extends SumReveal, C extends number | undefined> = R extends 'receiver'
  ? V extends 'sender'
    ? Counted
    : Summed<C>
  : V extends 'receiver'
    ? Completed
    : Summed<C>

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

export interface Proposal {
  /** The name of the method that the peer has called. It is the peer's word: check it. */
  operation: string
}

/** One party's end of a connection. Operations run one after another; a failed one ends it. */
export interface Session<out R extends Role = Role> {
  readonly role: R
  /** On a server, what `authorize` returned. */
  readonly account: string | undefined

  /** Finds the items that both parties hold. */
  intersect<T extends Item, V extends Reveal = 'receiver'>(
    items: Input<T>,
    options?: OperationOptions<V, OprfProtocol | 'dh' | 'rr17'>,
  ): Promise<Revealed<R, V, Intersection<T>>>

  /** Finds the items that both hold, and gives the receiver the sender's value for each. */
  lookup<T extends Item, U extends Item = Item, V extends Reveal = 'receiver'>(
    input: Input<R extends 'sender' ? readonly [T, U] : T>,
    options?: R extends 'sender' ? PaddedOptions<V, OprfProtocol> : OperationOptions<V, OprfProtocol>,
  ): Promise<Revealed<R, V, Found<T, U>>>

  /** Counts the items that both hold, and nobody learns which they are. */
  cardinality<V extends Reveal = 'receiver'>(
    items: Input<Item>,
    options?: OperationOptions<V, MembershipProtocol>,
  ): Promise<Revealed<R, V, Counted>>

  /** Adds up the sender's values over the items that both hold. */
  sum<V extends SumReveal = 'receiver', C extends number | undefined = undefined>(
    input: Input<R extends 'sender' ? readonly [Item, C extends number ? readonly Amount[] : Amount] : Item>,
    options?: SumOptions<V, C>,
  ): Promise<SumResult<R, V, C>>

  /** Finds every item that either party holds, and nobody learns which are common. */
  union<T extends Item, V extends Reveal = 'receiver'>(
    items: Input<T>,
    options?: Omit<PaddedOptions<V, MembershipProtocol>, 'padTo'>,
  ): Promise<Revealed<R, V, United<T>>>

  /** Gives both parties random ids that agree on common items, so that they can line up their tables. */
  privateId(
    items: Input<Item>,
    options?: Omit<OperationOptions<'both', MembershipProtocol | 'vole'>, 'padTo'>,
  ): Promise<Identified>

  /** Splits the intersection into XOR shares, for further computation. */
  shares<V extends Reveal = 'receiver'>(
    items: Input<Item>,
    options?: R extends 'sender' ? PaddedOptions<V, MembershipProtocol> : OperationOptions<V, MembershipProtocol>,
  ): Promise<Shared & Revealed<R, V, Counted>>

  /** Waits until the peer starts an operation, and says which. */
  proposal(): Promise<Proposal>

  /** Cancels any operation in progress, and closes the connection. It never rejects. */
  close(): Promise<void>
}
