/** Builds, loads and updates a directory. */

import { HushsetError, ignore, invalid, tellProgress } from '../errors.js'
import { claim, knownLength, release, type Source } from '../input/source.js'
import {
  aBoolean,
  aFunction,
  aNormalizer,
  aSignal,
  aString,
  checkOptions,
  ENGINE_RULES,
  rule,
  wholeNumber,
} from '../options.js'
import { inScope, type Scope } from '../scope.js'
import type { Normalizer } from '../types.js'
import { type Edition, revise } from './edition.js'
import { Evaluator, MAX_CONTACTS_PER_QUERY, MAX_FHE_LABEL } from './evaluator.js'
import { readDirectory, type Saved, writeDirectory } from './file.js'
import { parseKey } from './key.js'
import { checkNormalizer, MODES, totalBytes } from './manifest.js'
import { SEAL_BYTES, Staging } from './staging.js'
import type { BuildOptions, BuildStats, Directory, Entries, LoadOptions, Update } from './types.js'
import type { Workshop } from './workshop.js'
import { openWorkshop } from './workshop-node.js'

/** As the core's limit. */
const MAX_LABEL = 16 << 10

/** What one ciphertext's bins hold. */
const USUAL_CONTACTS = 1500

/** The fractions of the work at which evaluating and merging end. Polynomials take any rest. */
const MILESTONES = { download: [0.95, 1], fhe: [0.8, 0.82] } as const

const LOAD_RULES = { key: aString, normalize: aNormalizer, ...ENGINE_RULES }
const WORK_RULES = { signal: aSignal, onProgress: aFunction }
const BUILD_RULES = {
  ...LOAD_RULES,
  ...WORK_RULES,
  mode: aString,
  contactsPerQuery: wholeNumber(1, MAX_CONTACTS_PER_QUERY),
  padLengthTo: wholeNumber(0, MAX_LABEL),
}
const anInput = rule('', () => true)
const UPDATE_RULES = { add: anInput, remove: anInput, compact: aBoolean, ...WORK_RULES }

interface Tools {
  key: Uint8Array
  publicKey: string
  normalize: Normalizer | undefined
  workshop: Workshop
  threads: number | undefined
}

async function prepare(options: LoadOptions): Promise<Tools> {
  const [key, workshop] = [parseKey(options.key), await openWorkshop(options)]
  const publicKey = Buffer.from((await workshop.performOne({ task: 'publicKey', key })).bytes('publicKey')).toString(
    'hex',
  )
  return { key, publicKey, normalize: options.normalize, workshop, threads: options.threads }
}

function checkPath(path: unknown): void {
  const isPath = typeof path === 'string' ? path !== '' : path instanceof URL && path.protocol === 'file:'
  if (!isPath) throw invalid('The path must be a string or a file URL.')
}

function checkFheLabel(length: number): void {
  if (length <= MAX_FHE_LABEL) return
  throw new HushsetError(
    'LIMIT_EXCEEDED',
    `With mode: 'fhe', a label is at most ${MAX_FHE_LABEL} bytes. Shorten the longest.`,
  )
}

/** Gives nothing if the mode is `download`. */
async function evaluatorFor(
  { edition, contactsPerQuery }: Saved,
  { workshop, threads }: Tools,
  advance: (share: number) => void,
): Promise<Evaluator | undefined> {
  if (contactsPerQuery === undefined) return undefined
  return await Evaluator.build(edition, { contactsPerQuery, engine: workshop.engine, threads, advance })
}

/** Prepares a set for contact discovery, on every core. The input is streamed. */
export async function buildDirectory(entries: Entries, options: BuildOptions): Promise<Directory> {
  checkOptions(options ?? {}, BUILD_RULES, 'buildDirectory')
  parseKey(options?.key)
  const { mode = 'download', padLengthTo } = options
  if (!MODES.includes(mode)) throw new HushsetError('UNSUPPORTED', "The mode must be 'download' or 'fhe'.")
  if (mode !== 'fhe' && options.contactsPerQuery !== undefined)
    throw invalid("contactsPerQuery is only for mode: 'fhe'.")
  const contactsPerQuery = mode === 'fhe' ? (options.contactsPerQuery ?? USUAL_CONTACTS) : undefined
  if (mode === 'fhe') checkFheLabel(padLengthTo ?? 0)
  const added = claim(entries)
  try {
    const tools = await prepare(options)
    const edition = {
      mode,
      publicKey: tools.publicKey,
      normalize: options.normalize?.name ?? 'none',
      size: 0,
      shards: [],
      changes: [],
    }
    const directory = new LocalDirectory(tools, { edition, padLengthTo, contactsPerQuery })
    await applyTo(directory, added, [], options)
    return directory
  } finally {
    release(added)
  }
}

/** Reads what `save` wrote. `key` and `normalize` must be those that it was built with. */
export async function loadDirectory(path: string | URL, options: LoadOptions): Promise<Directory> {
  checkOptions(options ?? {}, LOAD_RULES, 'loadDirectory')
  checkPath(path)
  parseKey(options?.key)
  return await restore(await readDirectory(path), options)
}

export async function restore(saved: Saved, options: LoadOptions): Promise<Directory> {
  const tools = await prepare(options)
  if (saved.edition.publicKey !== tools.publicKey) {
    throw new HushsetError('MISMATCH', 'The directory was built with another key. Give that key, or build it again.')
  }
  checkNormalizer(saved.edition, options.normalize)
  return new LocalDirectory(tools, saved, await evaluatorFor(saved, tools, ignore))
}

let applyTo: (directory: LocalDirectory, added: Source, removed: Source, options: Update) => Promise<BuildStats>

/** What a server needs of a directory, and its users must not see. It gives nothing for any other value. */
export let secretsOf: (directory: unknown) => Secrets | undefined

export interface Secrets {
  key: Uint8Array
  /** What is published, which with an evaluator is no file. */
  edition: Edition
  evaluator: Evaluator | undefined
}

class LocalDirectory implements Directory {
  stats: BuildStats | undefined
  readonly #tools: Tools
  #saved: Saved
  #secrets: Secrets
  #last: Promise<unknown> = Promise.resolve()

  static {
    applyTo = (directory, ...rest) => directory.#apply(...rest)
    secretsOf = (value) => (value instanceof LocalDirectory ? value.#secrets : undefined)
  }

  constructor(tools: Tools, saved: Saved, evaluator?: Evaluator) {
    this.#tools = tools
    this.#saved = saved
    this.#secrets = this.#secretsWith(evaluator)
  }

  get #edition(): Edition {
    return this.#saved.edition
  }

  get mode(): Directory['mode'] {
    return this.#edition.mode
  }

  get size(): number {
    return this.#edition.size
  }

  get publicKey(): string {
    return this.#edition.publicKey
  }

  get downloadBytes(): number {
    const { shards, changes } = this.#secrets.edition
    return totalBytes([...shards, ...changes])
  }

  async update(update: Update): Promise<BuildStats> {
    checkOptions(update, UPDATE_RULES, 'update')
    const sources: Source[] = []
    try {
      for (const input of [update.add, update.remove]) sources.push(claim(input === undefined ? [] : input))
      return await this.#apply(sources[0] as Source, sources[1] as Source, { ...update })
    } finally {
      sources.forEach(release)
    }
  }

  async save(path: string | URL): Promise<void> {
    checkPath(path)
    await this.#enqueue(() => writeDirectory(path, this.#saved))
  }

  #secretsWith(evaluator: Evaluator | undefined): Secrets {
    const edition = evaluator ? { ...this.#edition, shape: evaluator.shape, shards: [], changes: [] } : this.#edition
    return { key: this.#tools.key, edition, evaluator }
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work)
    this.#last = result.catch(ignore)
    return result
  }

  #apply(added: Source, removed: Source, options: Update): Promise<BuildStats> {
    return this.#enqueue(async () => {
      const { saved, evaluator, stats } = await inScope([options.signal], undefined, (scope) =>
        this.#revise([added, removed], options, scope),
      )
      this.#secrets.evaluator?.close()
      this.#saved = saved
      this.#secrets = this.#secretsWith(evaluator)
      this.stats = stats
      return stats
    })
  }

  async #revise(
    sources: [Source, Source],
    { onProgress, compact }: Update,
    scope: Scope,
  ): Promise<{ saved: Saved; evaluator: Evaluator | undefined; stats: BuildStats }> {
    const [start, total] = [
      performance.now(),
      sources.reduce((sum, source) => sum + (knownLength(source) ?? Infinity), 0),
    ]
    const [evaluated, merged] = MILESTONES[this.mode]
    let entries = 0
    const tell = (phase: string, fraction: number): void => {
      tellProgress(onProgress, { phase, fraction, entries }, scope.fail)
      scope.check()
    }
    const advance = (more: number): void => {
      entries += more
      tell('evaluate', evaluated * Math.min(1, entries / (total || 1)))
    }
    advance(0)
    const [added, removed] = [new Staging(), new Staging()]
    await added.read(sources[0], true, { ...this.#tools, scope, advance })
    await removed.read(sources[1], false, { ...this.#tools, scope, advance })
    const width = this.#widthFor(added)
    if (this.mode === 'fhe') checkFheLabel(width - SEAL_BYTES)
    // An empty directory starts afresh, and so may take entries of either form.
    const isFresh = this.size === 0 && (added.count > 0 || this.#edition.shards.length === 0)
    const { edition, duplicates } = await revise(
      isFresh ? { ...this.#edition, shards: [], changes: [] } : this.#edition,
      {
        added,
        removed,
        width,
        mustFold: isFresh || compact === true || this.mode === 'fhe',
        workshop: this.#tools.workshop,
        advance: (share) => tell('merge', merged - (merged - evaluated) * (1 - share)),
      },
    )
    const saved = { ...this.#saved, edition }
    const evaluator = await evaluatorFor(saved, this.#tools, (share) =>
      tell('polynomials', 1 - (1 - merged) * (1 - share)),
    )
    return {
      saved,
      evaluator,
      stats: { skipped: added.skipped + removed.skipped, duplicates, ms: performance.now() - start },
    }
  }

  #widthFor({ count, longest }: Staging): number {
    const { shards, changes } = this.#edition
    const [padded, current] = [
      this.#saved.padLengthTo,
      Math.max(0, ...[...shards, ...changes].map((table) => table.width)),
    ]
    if (count === 0 && shards.length > 0) return current
    const mustHaveLabels = padded !== undefined || (this.size > 0 ? current > 0 : undefined)
    if (count > 0 && mustHaveLabels !== undefined && mustHaveLabels !== (longest !== undefined)) {
      throw invalid(
        mustHaveLabels
          ? 'This directory has labels, so its entries are [item, label] pairs.'
          : 'This directory has no labels, so its entries are items.',
      )
    }
    if (padded !== undefined && (longest ?? 0) > padded) {
      throw invalid(
        `padLengthTo is ${padded}, but the longest label is ${longest} bytes. Shorten it, or build with a larger padLengthTo.`,
      )
    }
    const length = padded ?? longest
    return length === undefined ? 0 : Math.max(current, length + SEAL_BYTES)
  }
}
