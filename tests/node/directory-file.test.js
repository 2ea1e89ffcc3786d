import { createHash } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { generateKey, loadDirectory } from 'hushset/node'
import { email, text } from 'hushset/normalize'
import { expect, test } from 'vitest'
import { built, offered, published } from '../support/directories.js'
import { temporaryFolder } from '../support/files.js'
import { codes, ENGINES, failure } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

async function saved(options) {
  const [key, folder] = [generateKey(), temporaryFolder()]
  const directory = await built(
    numbered(4).map((user) => [user, 'a secret label']),
    { key, ...options },
  )
  await directory.update({ add: [['new@example.com', 'newer']], remove: numbered(1) })
  const path = join(folder, 'users.hushset')
  await directory.save(path)
  return { key, folder, path, directory, bytes: readFileSync(path) }
}

test.each(ENGINES)('on %s, a loaded directory publishes the same files, and can be updated', async (engine) => {
  const { key, path, directory } = await saved({ normalize: email, padLengthTo: 20 })
  const loaded = await loadDirectory(path, { key: `${key}\n`, normalize: email, engine })
  const [before, after] = await Promise.all([directory, loaded].map((one) => offered(one, { normalize: email })))
  expect(await published(after.server.url)).toEqual(await published(before.server.url))
  expect((await failure(loaded.update({ add: [['a@example.com', 'x'.repeat(21)]] }))).code).toBe('INVALID_INPUT')
  await loaded.update({ remove: numbered(1, 1), compact: true })
  expect((await after.remote.find([...numbered(3), 'NEW@example.com'])).labels).toEqual(['a secret label', 'newer'])
})

test('the file holds no key, item or label', async () => {
  const { key, bytes, directory } = await saved()
  const digits = key.slice(-64)
  const secrets = [digits, Buffer.from(digits, 'hex').subarray(0, 8), 'example.com', 'secret label']
  expect([secrets.filter((secret) => bytes.includes(secret)), bytes.includes(directory.publicKey)]).toEqual([[], true])
})

test('every changed byte, cut and addition is CORRUPT_DATA', async () => {
  const { key, path, bytes } = await saved()
  const damaged = [...bytes.keys()].flatMap((at) => [
    bytes.with(at, bytes[at] ^ (1 << (at % 8))),
    bytes.subarray(0, at),
  ])
  const seen = new Set()
  for (const file of [...damaged, Buffer.concat([bytes, Buffer.of(0)]), Buffer.concat([bytes, bytes])]) {
    writeFileSync(path, file)
    seen.add((await failure(loadDirectory(path, { key }))).code)
  }
  expect([...seen]).toEqual(['CORRUPT_DATA'])
})

test('another key or normaliser, a later format and a missing file each have their own error', async () => {
  const { key, path, folder, bytes } = await saved({ normalize: email })
  const later = bytes.subarray(0, -32).with(8, 2)
  writeFileSync(join(folder, 'later'), Buffer.concat([later, createHash('sha256').update(later).digest()]))
  const attempts = [
    loadDirectory(path, { key: generateKey(), normalize: email }),
    loadDirectory(path, { key }),
    loadDirectory(path, { key, normalize: text }),
    ...['later', 'missing', '.'].map((name) => loadDirectory(join(folder, name), { key, normalize: email })),
  ]
  expect(await codes(attempts)).toEqual([
    'MISMATCH',
    'MISMATCH',
    'MISMATCH',
    'UNSUPPORTED',
    'INVALID_INPUT',
    'INVALID_INPUT',
  ])
})

test('saving puts a whole new file in place, and leaves nothing behind when it fails', async () => {
  const { folder, path, directory } = await saved()
  const inode = statSync(path).ino
  await directory.save(path)
  expect(statSync(path).ino).not.toBe(inode)
  mkdirSync(join(folder, 'taken'))
  expect((await failure(directory.save(join(folder, 'taken')))).code).toBe('INVALID_INPUT')
  expect(readdirSync(folder).sort()).toEqual(['taken', 'users.hushset'])
})
