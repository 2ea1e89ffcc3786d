/** Builds or loads a directory. */

import { HushsetError, ignore, invalid } from '../errors.js'
import { claim, release } from '../input/source.js'
import { aNormalizer, aString, checkOptions, ENGINE_RULES, wholeNumber } from '../options.js'
import { checkPath, readDirectory, type Saved } from './file.js'
import { parseKey } from './key.js'
import { checkFheLabel, MAX_CONTACTS_PER_QUERY, MAX_LABEL } from './limits.js'
import { LocalDirectory, WORK_RULES } from './local.js'
import { checkNormalizer, MODES, nameOfNormalizer } from './manifest.js'
import type { BuildOptions, Directory, Entries, LoadOptions } from './types.js'
import { evaluatorFor, type Tools, updated } from './update.js'
import { openWorkshop } from './workshop-node.js'

/** What one ciphertext's bins hold. */
const USUAL_CONTACTS = 1500

const LOAD_RULES = { key: aString, normalize: aNormalizer, ...ENGINE_RULES }
const BUILD_RULES = {
  ...LOAD_RULES,
  ...WORK_RULES,
  mode: aString,
  contactsPerQuery: wholeNumber(1, MAX_CONTACTS_PER_QUERY),
  padLengthTo: wholeNumber(0, MAX_LABEL),
}
async function prepare(options: LoadOptions): Promise<Tools> {
  const [key, workshop] = [parseKey(options.key), await openWorkshop(options)]
  const publicKey = Buffer.from((await workshop.performOne({ task: 'publicKey', key })).bytes('publicKey')).toString(
    'hex',
  )
  return { key, publicKey, normalize: options.normalize, workshop, threads: options.threads }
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
      normalize: nameOfNormalizer(options.normalize),
      size: 0,
      shards: [],
      changes: [],
    }
    return new LocalDirectory(
      tools,
      await updated({ saved: { edition, padLengthTo, contactsPerQuery } }, tools, [added, []], options),
    )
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
  return new LocalDirectory(tools, { saved, evaluator: await evaluatorFor(saved, tools, ignore) })
}
