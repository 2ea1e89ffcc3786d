/** The public types of contact discovery, on the client's side. */

import type { ConnectOptions, Input, Intersection, Item, Normalizer, OperationOptions, Stats } from '../types.js'

export interface DirectoryOptions extends Omit<ConnectOptions, 'role'> {
  /** For the server's `authorize`. It travels in a header, never in the URL. A function is called for each request. */
  token?: ConnectOptions['token']
  /** The one that the directory was built with. */
  normalize?: Normalizer | undefined
  /** Accept only this key, or one of these. Without it, a server could give this client a key of its own. */
  publicKey?: string | readonly string[] | undefined
  /** An address that mirrors the server's, from which the published files are fetched. */
  cdnUrl?: string | URL | undefined
  /** Whether a browser keeps the files in its Cache Storage between visits. It does by default. */
  cache?: boolean | undefined
  /** Refuse a directory whose files, or whose answers to one `find`, come to more than this. 2 GiB by default. */
  maxDownloadBytes?: number | undefined
  /** Used in place of the global one. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined
}

export type FindOptions = Pick<OperationOptions, 'padTo' | 'signal' | 'onProgress'>

export interface DirectoryStats extends Omit<Stats, 'suite'> {
  suite: 'ristretto255-SHA512'
}

export interface Discovered<T> extends Omit<Intersection<T>, 'stats'> {
  /** The label of each of `items`, in the type that it was given in. It is absent if the directory has none. */
  labels?: Item[]
  stats: DirectoryStats
}

export interface RemoteDirectory {
  /** How many items the directory held when it was last asked. */
  readonly size: number
  /** The key that it was then under. */
  readonly publicKey: string
  /** Finds the contacts that the directory holds now. The server learns only how many there are. */
  find<T extends Item>(contacts: Input<T>, options?: FindOptions): Promise<Discovered<T>>
  /** Cancels any `find` in progress, and drops the files from memory. It never rejects. */
  close(): Promise<void>
}
