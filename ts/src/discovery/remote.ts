/** A client's handle on a server's directory. Each request stands alone, so any replica may answer it. */

import {
  checkNormalizer,
  decodeManifest,
  MANIFEST_TYPE,
  MAX_PUBLISHED_BYTES,
  type Manifest,
  totalBytes,
} from '../directory/manifest.js'
import type { EngineOptions, Workshop } from '../directory/workshop.js'
import { HushsetError, ignore } from '../errors.js'
import { claim, release, type Source } from '../input/source.js'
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
import { inScope, type Scope } from '../scope.js'
import { aToken } from '../token.js'
import { webUrl } from '../transport/socket.js'
import type { Input, Item } from '../types.js'
import { MAX_CONTACTS, padded, readContacts } from './contacts.js'
import { type Call, request, retrying, routeUrl, Stale } from './http.js'
import { Meter } from './meter.js'
import { Query } from './query.js'
import { search } from './search.js'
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

export function opener(openWorkshop: (options: EngineOptions) => Promise<Workshop>): OpenDirectory {
  return async (url, given = {}) => {
    checkOptions(given, OPEN_RULES, 'openDirectory')
    const [base, options] = [webUrl(url), { ...given }]
    return await inScope([options.signal], options.deadlineMs, async (scope) => {
      const server = { base, options, workshop: await openWorkshop(options) }
      return new Remote(server, await fetchManifest(server, { scope, count: ignore }))
    })
  }
}

interface Server {
  base: URL
  options: DirectoryOptions
  workshop: Workshop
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
      return await this.#find(input, options, scope)
    })
    this.#last = finding.then(ignore, () => earlier)
    return (await finding.finally(() => release(input))) as Discovered<T>
  }

  async close(): Promise<void> {
    this.#closing.abort()
    this.#shelf.clear()
  }

  async #find(input: Source, { padTo, onProgress }: FindOptions, scope: Scope): Promise<Discovered<Item>> {
    const { base, options, workshop } = this.#server
    const meter = new Meter(scope, onProgress)
    meter.enter('input', 0.02)
    const contacts = await readContacts(input, options.normalize, scope)
    const query = new Query(padded(contacts.members, padTo), workshop)

    meter.enter('blind', 0.25)
    const early = fetchManifest(this.#server, meter)
    early.catch(ignore)
    await query.blind(meter.advance)

    const { directory, evaluations } = await retrying(Stale, scope, async (isRepeat) => {
      meter.enter('download', 0.55)
      this.#manifest = await (isRepeat ? fetchManifest(this.#server, meter) : early)
      // The files come first, so that a failed download costs no quota.
      const directory = await this.#shelf.stock(this.#manifest, meter, meter.advance)

      meter.enter('evaluate', 0.95)
      const ask = (body: Uint8Array<ArrayBuffer>, most: number, more: number): Promise<Uint8Array> => {
        const url = routeUrl(base, 'directory/evaluate')
        url.searchParams.set('publicKey', directory.publicKey)
        if (more > 0) url.searchParams.set('more', String(more))
        return request({ url, body, most, isPrivate: true }, options, meter)
      }
      return { directory, evaluations: await query.evaluate(directory.publicKey, ask, meter.advance) }
    })

    // Nothing is sent or retried from here on, since it could depend on what matched.
    meter.enter('search', 1)
    const matches = await search(directory, contacts, evaluations, workshop)
    const { skipped, memberAt, members } = contacts
    const counts = { peerSize: directory.size, skipped, duplicates: memberAt.length - skipped - members.length }
    return {
      ...matches,
      stats: {
        protocol: 'download',
        engine: workshop.engine,
        suite: 'ristretto255-SHA512',
        ...counts,
        ...meter.finish(),
      },
    }
  }
}
