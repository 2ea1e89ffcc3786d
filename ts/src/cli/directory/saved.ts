/** A saved directory, and its key. */

import { existsSync, writeFileSync } from 'node:fs'
import { restore } from '../../directory/directory.js'
import { readDirectory } from '../../directory/file.js'
import { generateKey, parseKey } from '../../directory/key.js'
import type { Directory } from '../../directory/types.js'
import { invalid } from '../../errors.js'
import { inFile, reasonOf } from '../exit.js'
import { type Flags, pick, required } from '../flags.js'
import { namedOnly } from '../input/keys.js'
import { readNamed } from '../link/access.js'
import { say } from '../terminal.js'

function readKey(flags: Flags): string {
  const key = readNamed(flags, 'keyFile')
  try {
    parseKey(key)
  } catch {
    throw invalid(
      `${flags.keyFile} does not hold a directory's key. To make one, give build a --key-file that does not exist.`,
    )
  }
  return key
}

export function readOrMakeKey(flags: Flags): string {
  const path = required(flags, 'keyFile')
  if (existsSync(path)) return readKey(flags)
  try {
    writeFileSync(path, `${generateKey()}\n`, { flag: 'wx', mode: 0o600, flush: true })
  } catch (error) {
    throw invalid(`Could not write ${path}: ${reasonOf(error)}.`)
  }
  say(`A new secret key is in ${path}. Keep it safe: the directory is of no use without it.`)
  return readKey(flags)
}

/** Also gives the `--normalize` that it was built with, which a `--normalize` in the flags must equal. */
export async function openSaved(
  path: string,
  flags: Flags,
): Promise<{ directory: Directory; normalize: string[]; normalizerName: string }> {
  const key = readKey(flags)
  try {
    const saved = await readDirectory(path)
    const normalizerName = saved.edition.normalize
    const normalize = normalizerName.split('+').map((name) => name.replace(/\/\d+$/, ''))
    const stated = flags.normalize ?? normalize
    if (normalize.some((name, index) => name !== stated[index % stated.length]))
      throw invalid(`It was built with --normalize ${normalize}.`)
    const directory = await restore(saved, {
      ...pick(flags, ['engine', 'threads']),
      key,
      normalize: namedOnly(normalizerName),
    })
    return { directory, normalize, normalizerName }
  } catch (error) {
    throw inFile(path, error)
  }
}
