/** The demo's directory: built once, then loaded from a folder that also holds its key. */

import { createHash } from 'node:crypto'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { buildDirectory, generateKey, loadDirectory } from 'hushset/node'
import { emailOrPhone } from '../data/normalize.js'

/**
 * @param {Array<[string, string]>} users
 * @param {string} folder
 * @param {(message: string) => void} say
 * @returns {Promise<import('hushset/node').Directory>}
 */
export async function cachedDirectory(users, folder, say) {
  const [file, keyFile] = [join(folder, 'users.hushset'), join(folder, 'key.json')]
  const normalize = emailOrPhone()
  const fingerprint = createHash('sha256').update(JSON.stringify(users)).digest('hex')
  try {
    const saved = JSON.parse(await readFile(keyFile, 'utf8'))
    if (saved.fingerprint === fingerprint) return await loadDirectory(file, { key: saved.key, normalize })
    say('The saved directory is out of date.')
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ENOENT') say('The saved directory cannot be used.')
  }

  say(`Building a directory of ${users.length.toLocaleString('en')} users. Later starts reuse it.`)
  const key = generateKey()
  const directory = await buildDirectory(users, { key, normalize })
  await mkdir(folder, { recursive: true })
  await directory.save(file)
  // A real service keeps its key in a secret store, away from the file.
  await writeFile(keyFile, JSON.stringify({ key, fingerprint }), { mode: 0o600 })
  return directory
}
