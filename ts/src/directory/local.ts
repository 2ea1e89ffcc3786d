/** A directory as its owner holds it. Its updates and saves take turns. */

import { ignore } from '../errors.js'
import { claim, release, type Source } from '../input/source.js'
import { aBoolean, aFunction, aSignal, checkOptions, type Rule, rule } from '../options.js'
import type { Edition } from './edition.js'
import type { Evaluator } from './evaluator.js'
import { checkPath, writeDirectory } from './file.js'
import { totalBytes } from './manifest.js'
import type { BuildStats, Directory, Update } from './types.js'
import { type State, type Tools, updated } from './update.js'

export const WORK_RULES: Record<string, Rule> = { signal: aSignal, onProgress: aFunction }
const anInput = rule('', () => true)
const UPDATE_RULES = { add: anInput, remove: anInput, compact: aBoolean, ...WORK_RULES }

export interface Secrets {
  key: Uint8Array
  /** What is published, which with an evaluator is no file. */
  edition: Edition
  evaluator: Evaluator | undefined
}

const secrets = new WeakMap<object, Secrets>()

/** What a server needs of a directory, and its users must not see. It gives nothing for any other value. */
export const secretsOf = (directory: unknown): Secrets | undefined => secrets.get(directory as object)

export class LocalDirectory implements Directory {
  readonly #tools: Tools
  #state: State
  #last: Promise<unknown> = Promise.resolve()

  constructor(tools: Tools, state: State) {
    this.#tools = tools
    this.#state = state
    this.#publish()
  }

  get mode(): Directory['mode'] {
    return this.#state.saved.edition.mode
  }

  get size(): number {
    return this.#state.saved.edition.size
  }

  get publicKey(): string {
    return this.#tools.publicKey
  }

  get downloadBytes(): number {
    const { shards, changes } = (secretsOf(this) as Secrets).edition
    return totalBytes([...shards, ...changes])
  }

  get stats(): BuildStats | undefined {
    return this.#state.stats
  }

  async update(given: Update): Promise<BuildStats> {
    checkOptions(given, UPDATE_RULES, 'update')
    const [update, sources] = [{ ...given }, [] as Source[]]
    try {
      for (const input of [update.add, update.remove]) sources.push(claim(input === undefined ? [] : input))
      return await this.#enqueue(async () => {
        const next = await updated(this.#state, this.#tools, sources as [Source, Source], update)
        this.#state.evaluator?.close()
        this.#state = next
        this.#publish()
        return next.stats
      })
    } finally {
      sources.forEach(release)
    }
  }

  async save(path: string | URL): Promise<void> {
    checkPath(path)
    await this.#enqueue(() => writeDirectory(path, this.#state.saved))
  }

  #publish(): void {
    const { saved, evaluator } = this.#state
    const edition = evaluator ? { ...saved.edition, shape: evaluator.shape, shards: [], changes: [] } : saved.edition
    secrets.set(this, { key: this.#tools.key, edition, evaluator })
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work)
    this.#last = result.catch(ignore)
    return result
  }
}
