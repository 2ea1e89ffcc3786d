/** The directories that a server offers: the current one, and for a while those under its earlier keys. */

import type { Edition } from '../directory/edition.js'
import { type Secrets, secretsOf } from '../directory/local.js'
import { encodeManifest } from '../directory/manifest.js'
import type { Directory } from '../directory/types.js'
import type { Workshop } from '../directory/workshop.js'
import { HushsetError } from '../errors.js'

/** How long a file can be fetched after the last manifest that named it. */
export const LINGER_MS = 10 * 60_000
const MOST_EARLIER_KEYS = 4

type Timer = ReturnType<typeof setTimeout> | undefined

function later(action: () => void, ms: number): Timer {
  return Number.isFinite(ms) ? setTimeout(action, ms).unref() : undefined
}

export class Catalogue {
  readonly #workshop: Workshop
  #current: Directory | undefined
  /** By public key, oldest first. */
  readonly #earlier = new Map<string, { directory: Directory; timer: Timer }>()
  /** The files that recent manifests named, by name. */
  readonly #announced = new Map<string, { file: Uint8Array; until: number }>()
  readonly #manifests = new WeakMap<Edition, string>()
  readonly #sweeper = setInterval(() => this.#sweep(), LINGER_MS / 10).unref()

  constructor(workshop: Workshop, directory: Directory | undefined) {
    this.#workshop = workshop
    this.#current = directory
  }

  set(directory: Directory, graceMs: number): void {
    const old = this.#current
    this.#current = directory
    this.#retire(directory.publicKey)
    if (graceMs === 0) this.#forget()
    if (!old || old.publicKey === directory.publicKey || graceMs === 0) return
    this.#earlier.set(old.publicKey, { directory: old, timer: later(() => this.#retire(old.publicKey), graceMs) })
    for (const publicKey of [...this.#earlier.keys()].slice(0, -MOST_EARLIER_KEYS)) this.#retire(publicKey)
  }

  /** The newest directory that is under one of these keys, or under any if none is given. */
  choose(publicKeys: string[] | undefined): Secrets {
    if (!this.#current) throw new HushsetError('UNSUPPORTED', 'This server has no directory.')
    const chosen = secretsOf(this.#directories().find(({ publicKey }) => publicKeys?.includes(publicKey) ?? true))
    if (!chosen) throw new HushsetError('MISMATCH', 'The client asked for a key that is not being served.')
    return chosen
  }

  /** Gives the edition's manifest, and keeps its files for the clients that are about to fetch them. */
  async announce(edition: Edition): Promise<string> {
    const until = performance.now() + LINGER_MS
    for (const { name, file } of [...edition.shards, ...edition.changes]) this.#announced.set(name, { file, until })
    const manifest = this.#manifests.get(edition) ?? (await encodeManifest(edition, this.#workshop))
    this.#manifests.set(edition, manifest)
    return manifest
  }

  /** Another replica may have announced it, so the present editions are searched too. */
  file(name: string): Uint8Array {
    const present = (): Edition['shards'] =>
      this.#directories()
        .map((directory) => (secretsOf(directory) as Secrets).edition)
        .flatMap(({ shards, changes }) => [...shards, ...changes])
    const found = this.#announced.get(name) ?? present().find((table) => table.name === name)
    if (!found) throw new HushsetError('DISCONNECTED', 'The client asked for a file that is not being served.')
    return found.file
  }

  close(): void {
    clearInterval(this.#sweeper)
    this.#forget()
  }

  /** With a key that has leaked, even the old files are enough to test guesses. */
  #forget(): void {
    for (const publicKey of this.#earlier.keys()) this.#retire(publicKey)
    this.#announced.clear()
  }

  #directories(): Directory[] {
    const earlier = [...this.#earlier.values()].map(({ directory }) => directory).reverse()
    return this.#current ? [this.#current, ...earlier] : []
  }

  #retire(publicKey: string): void {
    clearTimeout(this.#earlier.get(publicKey)?.timer)
    this.#earlier.delete(publicKey)
  }

  #sweep(): void {
    for (const [name, { until }] of this.#announced) if (until < performance.now()) this.#announced.delete(name)
  }
}
