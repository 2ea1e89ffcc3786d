/**
 * A client's copy of the published files: in memory, and in a browser's Cache Storage between visits.
 *
 * It always holds all of them. Fetching only those that the contacts need would tell the server about the contacts.
 */

import { type Listing, type Manifest, nameIn, nameOf, totalBytes } from '../directory/manifest.js'
import type { Published } from '../directory/rows.js'
import type { Workshop } from '../directory/workshop.js'
import { HushsetError, ignore } from '../errors.js'
import { type Call, request, routeUrl } from './http.js'
import type { DirectoryOptions } from './types.js'

const DOWNLOADS_AT_ONCE = 6

export class Shelf {
  readonly #base: URL
  readonly #options: DirectoryOptions
  readonly #workshop: Workshop
  readonly #files = new Map<string, Uint8Array>()

  constructor(base: URL, options: DirectoryOptions, workshop: Workshop) {
    this.#base = base
    this.#options = options
    this.#workshop = workshop
  }

  /** Gives the manifest with its files, and drops all others. `advance` is told what share is ready. */
  async stock(manifest: Manifest, call: Call, advance: (share: number) => void): Promise<Manifest<Published>> {
    const parts = [...manifest.shards, ...manifest.changes]
    const names = new Set(parts.map(({ name }) => name))
    for (const name of this.#files.keys()) if (!names.has(name)) this.#files.delete(name)
    const missing = parts.filter(({ name }) => !this.#files.has(name))
    let [total, ready] = [totalBytes(missing), 0]
    const cache = missing.length > 0 ? await this.#openCache(names) : undefined
    const fetchSome = async (): Promise<void> => {
      for (let part = missing.shift(); part; part = missing.shift()) {
        const file = await this.#obtain(part, cache, call)
        call.scope.check()
        this.#files.set(part.name, file)
        ready += part.bytes
        advance(ready / (total || 1))
      }
    }
    const outcomes = await Promise.allSettled(Array.from({ length: DOWNLOADS_AT_ONCE }, fetchSome))
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
    const stocked = (part: Listing): Published => ({ ...part, file: this.#files.get(part.name) as Uint8Array })
    return { ...manifest, shards: manifest.shards.map(stocked), changes: manifest.changes.map(stocked) }
  }

  clear(): void {
    this.#files.clear()
  }

  /** Storage may be absent, forbidden or full. The files are then simply fetched again. */
  async #openCache(kept: Set<string>): Promise<Cache | undefined> {
    try {
      if (this.#options.cache === false) return undefined
      const cache = await caches.open(`hushset ${this.#base.origin}${this.#base.pathname}`)
      const stale = (await cache.keys()).filter(({ url }) => !kept.has(nameIn(new URL(url).pathname)))
      await Promise.all(stale.map((key) => cache.delete(key)))
      return cache
    } catch {
      return undefined
    }
  }

  async #obtain(part: Listing, cache: Cache | undefined, call: Call): Promise<Uint8Array> {
    const url = routeUrl(this.#base, `directory/files/${part.name}`)
    const key = url.origin + url.pathname
    const isSound = async (file: Uint8Array): Promise<boolean> =>
      file.length === part.bytes && (await nameOf(file, this.#workshop)) === part.name
    const stored = await cache
      ?.match(key)
      .then((response) => response?.arrayBuffer())
      .catch(ignore)
    if (stored && (await isSound(new Uint8Array(stored)))) return new Uint8Array(stored)
    // A damaged copy in an HTTP cache would otherwise be served for a year.
    for (const mode of this.#options.cache === false
      ? (['no-store', 'no-store'] as const)
      : (['default', 'reload'] as const)) {
      const file = await request({ url, most: part.bytes, isPrivate: false, cache: mode }, this.#options, call)
      if (!(await isSound(file))) continue
      await cache?.put(key, new Response(file as Uint8Array<ArrayBuffer>)).catch(ignore)
      return file
    }
    throw new HushsetError(
      'PEER_MISBEHAVED',
      'A file of the directory arrived damaged. Check the CDN or proxy that served it.',
    )
  }
}
