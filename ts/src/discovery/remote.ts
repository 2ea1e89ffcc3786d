/** A client's handle on a server's directory. Each request stands alone, so any replica may answer it. */

import { MAX_PUBLISHED_BYTES } from '../directory/limits.js'
import { checkNormalizer, decodeManifest, MANIFEST_TYPE, type Manifest, totalBytes } from '../directory/manifest.js'
import type { EngineOptions, Workshop } from '../directory/workshop.js'
import type { OpenDesk } from '../engine/types.js'
import { HushsetError, ignore } from '../errors.js'
import { claim, release } from '../input/source.js'
import {
  aBoolean,
  aFunction,
  aNormalizer,
  aSignal,
  checkOptions,
  rule,
  SESSION_RULES,
  wholeNumber,
} from '../options.js'
import { inScope } from '../scope.js'
import { aToken } from '../token.js'
import { webUrl } from '../transport/socket.js'
import type { Input, Item } from '../types.js'
import { MAX_CONTACTS } from './contacts.js'
import { find, type Server } from './find.js'
import { type Call, request, routeUrl } from './http.js'
import { Shelf } from './shelf.js'
import type { DirectoryOptions, Discovered, FindOptions, RemoteDirectory } from './types.js'

const MAX_MANIFEST_BYTES = 256 << 10
const MAX_PINS = 16

const { role: _, ...CONNECTION_RULES } = SESSION_RULES
const OPEN_RULES = {
  ...CONNECTION_RULES,
  token: aToken,
  normalize: aNormalizer,
  publicKey: rule(`a directory's publicKey, which is 64 hex digits, or a list of up to ${MAX_PINS}`, (value) => {
    const keys: unknown[] = [value].flat()
    return (
      keys.length > 0 &&
      keys.length <= MAX_PINS &&
      keys.every((key) => typeof key === 'string' && /^[0-9a-f]{64}$/i.test(key))
    )
  }),
  cdnUrl: rule('a URL', (value) => typeof value === 'string' || value instanceof URL),
  cache: aBoolean,
  maxDownloadBytes: wholeNumber(0),
  fetch: aFunction,
}
const FIND_RULES = { padTo: wholeNumber(0, MAX_CONTACTS), signal: aSignal, onProgress: aFunction }

/** Checks that the server accepts this client, and has a directory that it can use. The first `find` downloads it. */
export type OpenDirectory = (url: string | URL, options?: DirectoryOptions) => Promise<RemoteDirectory>

export interface Tools {
  workshop: Workshop
  openDesk: OpenDesk | undefined
}

export function opener(openTools: (options: EngineOptions) => Promise<Tools>): OpenDirectory {
  return async (url, given = {}) => {
    checkOptions(given, OPEN_RULES, 'openDirectory')
    const [base, options] = [webUrl(url), { ...given }]
    return await inScope([options.signal], options.deadlineMs, async (scope) => {
      const server = { base, options, ...(await openTools(options)) }
      return new Remote(server, await fetchManifest(server, { scope, count: ignore }))
    })
  }
}

async function fetchManifest({ base, options, workshop }: Server, call: Call): Promise<Manifest> {
  const [url, pins] = [routeUrl(base, 'directory'), [options.publicKey ?? []].flat().map((key) => key.toLowerCase())]
  if (pins.length > 0) url.searchParams.set('publicKey', pins.join())
  const body = await request({ url, most: MAX_MANIFEST_BYTES, isPrivate: true, type: MANIFEST_TYPE }, options, call)
  const manifest = await decodeManifest(body, workshop)
  if (pins.length > 0 && !pins.includes(manifest.publicKey)) {
    throw new HushsetError(
      'MISMATCH',
      "The server's directory is under another key than the pinned publicKey. Check both.",
    )
  }
  checkNormalizer(manifest, options.normalize)
  const [bytes, most] = [
    totalBytes([...manifest.shards, ...manifest.changes]),
    options.maxDownloadBytes ?? MAX_PUBLISHED_BYTES,
  ]
  if (bytes > most)
    throw new HushsetError('LIMIT_EXCEEDED', `The directory is ${bytes} bytes, and maxDownloadBytes is ${most}.`)
  return manifest
}

class Remote implements RemoteDirectory {
  readonly #server: Server
  readonly #shelf: Shelf
  readonly #closing = new AbortController()
  #manifest: Manifest
  #last: Promise<unknown> = Promise.resolve()

  constructor(server: Server, manifest: Manifest) {
    const { base, options, workshop } = server
    this.#server = server
    this.#manifest = manifest
    this.#shelf = new Shelf(webUrl(options.cdnUrl ?? base), options, workshop)
  }

  get size(): number {
    return this.#manifest.size
  }

  get publicKey(): string {
    return this.#manifest.publicKey
  }

  async find<T extends Item>(contacts: Input<T>, given: FindOptions = {}): Promise<Discovered<T>> {
    checkOptions(given, FIND_RULES, 'find')
    if (this.#closing.signal.aborted) throw new HushsetError('DISCONNECTED', 'The directory is closed. Open it again.')
    const [input, options, earlier] = [claim(contacts), { ...given }, this.#last]
    const { signal, deadlineMs } = this.#server.options
    // Calls take turns, so that they share one download.
    const finding = inScope([signal, this.#closing.signal, options.signal], deadlineMs, async (scope) => {
      await earlier
      const refresh = async (call: Call): Promise<Manifest> => {
        this.#manifest = await fetchManifest(this.#server, call)
        return this.#manifest
      }
      return await find({ ...this.#server, shelf: this.#shelf, refresh }, input, options, scope)
    })
    this.#last = finding.then(ignore, () => earlier)
    return (await finding.finally(() => release(input))) as Discovered<T>
  }

  async close(): Promise<void> {
    this.#closing.abort()
    this.#shelf.clear()
  }
}
