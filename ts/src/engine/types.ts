/** What sessions and engines say to each other. All of it can cross to a Worker. */

import type { ErrorCode } from '../errors.js'
import type { EngineName } from '../types.js'

/** The core's `Run`, as both the addon and the WebAssembly module export it. */
export interface Run {
  open(timeoutMs: number, token?: string, note?: string): void
  feed(bytes: Uint8Array): boolean
  feedEnd(): void
  prepare(request: Uint8Array): void
  addItems(bytes: Uint8Array, lengths: Uint32Array, isText: Uint8Array): void
  addValues(bytes: Uint8Array, lengths: Uint32Array, isText: Uint8Array): void
  start(): void
  usePool(): void
  finishJob(result: Uint8Array): void
  finishErrand(result: Uint8Array): void
  keepAlive(): void
  admit(): void
  abort(code: string, retryAfterMs?: number): void
  step(): number
  takePayload(): Uint8Array
  free(): void
}

/** Entries laid end to end. The buffers may be used only until the call that gives them returns. */
export interface Batch {
  bytes: Uint8Array
  lengths: Uint32Array
  isText: Uint8Array
}

export type Command =
  /** A note is text for the peer's host. */
  | { type: 'open'; token: string | undefined; note?: string | undefined }
  /** A borrowed buffer may be used only until the call returns. */
  | { type: 'feed'; bytes: Uint8Array; isBorrowed: boolean }
  | { type: 'end' }
  | { type: 'prepare'; request: Uint8Array }
  | ({ type: 'items' | 'values' } & Batch)
  | { type: 'start' }
  /** Whether the session is waiting on the peer outside an operation, so that silence counts. */
  | { type: 'expect'; isExpecting: boolean }
  /** The answer to a `demand`. */
  | { type: 'admit' }
  /** The answer to an `errand`. */
  | { type: 'result'; bytes: Uint8Array }
  | { type: 'abort'; code: ErrorCode; retryAfterMs: number | undefined }

export type PartyEvent =
  | { type: 'send'; bytes: Uint8Array }
  | { type: 'opened'; token: string | undefined; note: string }
  | { type: 'proposal'; operation: string }
  | { type: 'progress'; phase: string; fraction: number }
  | { type: 'demand'; peerSize: number; memory: number }
  /** A job for the operation's desk. */
  | { type: 'errand'; bytes: Uint8Array }
  | { type: 'done'; bytes: Uint8Array }
  /** The last event. Any abort frame has been sent before it. */
  | { type: 'failed'; code: ErrorCode; message: string; remote: boolean; retryAfterMs?: number | undefined }

/** A run and its driver, on this thread or another. It releases all it holds when it fails. */
export interface Party {
  post(command: Command): void
}

export interface PartySettings {
  timeoutMs: number
  threads: number | undefined
}

/** Does a batch of the core's jobs on other threads, and gives the results in order. */
export type Pool = (jobs: Uint8Array[]) => Promise<Uint8Array[]>

/** Does the jobs of `rust/fhe` on other threads, one at a time, and keeps their state. */
export interface Desk {
  /** It wipes the job, and rejects with the job's own error if it has one. */
  perform(job: Uint8Array): Promise<Uint8Array>
  /** Drops the state. A job that is under way may be cut off. */
  close(): void
}

/** The first call loads the homomorphic module. */
export type OpenDesk = (threads?: number) => Promise<Desk>

export interface Engine {
  readonly name: EngineName
  /** Absent where there is no homomorphic module. */
  readonly openDesk?: OpenDesk | undefined
  startParty(settings: PartySettings, emit: (event: PartyEvent) => void): Party
}
