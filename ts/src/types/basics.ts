/** Items, roles, and how a session is opened. */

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
  /** The most threads for curve work and `fhe`. By default one for each core, and in a browser at most 8. */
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
