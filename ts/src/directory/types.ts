/** The public types of a directory, on the server's side. */

import type { Input, Item, Normalizer, Progress } from '../types.js'
import type { EngineOptions } from './workshop.js'

/** Items, or `[item, label]` pairs, but not a mixture. */
export type Entries = Input<Item> | Input<readonly [Item, Item]> | Input<readonly Item[]>

export interface LoadOptions extends EngineOptions {
  /** From `generateKey()`. */
  key: string
  normalize?: Normalizer | undefined
}

export interface DirectoryProgress extends Progress {
  /** How many entries have been evaluated. With an input of unknown length, `fraction` is 0 until its end. */
  entries: number
}

export interface WorkOptions {
  signal?: AbortSignal | undefined
  onProgress?: ((progress: DirectoryProgress) => void) | undefined
}

export interface BuildOptions extends LoadOptions, WorkOptions {
  /** With `download`, the default, a client fetches a few bytes for each entry, once. With `fhe` it sends a few megabytes for each query. */
  mode?: 'download' | 'fhe' | undefined
  /** For `fhe`: how many contacts a client usually brings, up to 12,000. A client with more sends several queries. 1,500 by default. */
  contactsPerQuery?: number | undefined
  /** Pad labels to this many bytes, and refuse longer ones, instead of padding to the longest so far. */
  padLengthTo?: number | undefined
}

export interface Update extends WorkOptions {
  /** An item that is already there gets the new label. */
  add?: Entries | undefined
  /** These go first, so an item in both lists stays. */
  remove?: Input<Item> | undefined
  /** Rewrite the published files, so that they hold no trace of what was removed. Every client fetches them again. */
  compact?: boolean | undefined
}

export interface BuildStats {
  /** Entries whose item was empty, or was rejected by the normaliser. */
  skipped: number
  /** Added entries that repeated an earlier one. */
  duplicates: number
  ms: number
}

/** A large set, prepared once for many clients. Pass it to `serve`. */
export interface Directory {
  readonly mode: 'download' | 'fhe'
  /** How many distinct items it holds. */
  readonly size: number
  /** 64 hex digits, for clients to pin. */
  readonly publicKey: string
  /** How many bytes a new client downloads, which with `fhe` is none. */
  readonly downloadBytes: number
  /** Of the latest build or update in this process. */
  readonly stats: BuildStats | undefined
  /** Happens whole or not at all, after any earlier update. A server that has this directory serves the result at once. */
  update(update: Update): Promise<BuildStats>
  /** Writes it atomically, after any earlier update, and without the key. */
  save(path: string | URL): Promise<void>
}
