// The readers that are in TypeScript, on damage that their checksums would not catch.
// HUSHSET_FUZZ_SECONDS runs each for that long, from a new seed.

import { createHash } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { HushsetError } from 'hushset'
import { openDirectory } from 'hushset/discovery'
import { loadDirectory } from 'hushset/node'
import { email } from 'hushset/normalize'
import { expect, test } from 'vitest'
import { nameOf } from '../../dist/directory/manifest.js'
import { openWorkshop } from '../../dist/directory/workshop-node.js'
import { watchedFetch } from '../support/directories.js'
import { temporaryFolder } from '../support/files.js'
import { served } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const ms = 1000 * process.env.HUSHSET_FUZZ_SECONDS
const settings = ms ? { numRuns: 1e9, interruptAfterTimeLimit: ms } : { numRuns: 300, seed: 1 }
const timeout = 120_000 + (ms || 0)
const OPTIONS = { key: `hushset-secret-${'0'.repeat(64)}`, normalize: email }
const NAMES = ['download-1', 'download-plain-1', 'fhe-plain-1']
const pathOf = (name) => new URL(`../frozen/${name}.hushset`, import.meta.url)

const oddity = fc.oneof(
  fc.nat(300),
  fc.constantFrom(
    undefined,
    null,
    -1,
    2 ** 31,
    2 ** 53 - 1,
    'fhe',
    'download',
    '',
    '3.1.64.16.256.0',
    '1.1.1.1.1.0',
    [],
    {},
  ),
  fc.jsonValue({ maxDepth: 2 }),
)
const changes = fc.array(fc.tuple(fc.nat(), oddity), { maxLength: 3 })

/** Puts each change's value in one of the JSON's fields, at any depth. */
function changed(json, list) {
  const root = { contactsPerQuery: undefined, padLengthTo: undefined, shape: undefined, ...JSON.parse(json) }
  const fieldsOf = (value) =>
    typeof value === 'object' && value
      ? Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key])])
      : []
  const fields = fieldsOf(root)
  for (const [number, value] of list) Reflect.set(...fields[number % fields.length], value)
  return Buffer.from(JSON.stringify(root))
}

/** Gives `ok`, or the code of a typed error that blames the input. */
const outcomeOf = (work) =>
  work().then(
    () => 'ok',
    (error) => {
      if (error instanceof HushsetError && error.code !== 'INTERNAL') return error.code
      throw error
    },
  )

test(
  'a saved file with any header and records loads and updates, or is refused',
  async () => {
    const [path, outcomes] = [join(temporaryFolder(), 'file'), new Set()]
    const pokes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 })
    const property = fc.asyncProperty(fc.constantFrom(...NAMES), changes, pokes, async (name, list, bytes) => {
      const file = readFileSync(pathOf(name)).subarray(0, -32)
      const end = 16 + file.readUInt32LE(12)
      const [header, rest] = [changed(file.subarray(16, end), list), file.subarray(end)]
      for (const [at, byte] of bytes) rest[at % rest.length] = byte
      file.writeUInt32LE(header.length, 12)
      const body = Buffer.concat([file.subarray(0, 16), header, rest])
      writeFileSync(path, Buffer.concat([body, createHash('sha256').update(body).digest()]))
      const use = async () => {
        const directory = await loadDirectory(path, OPTIONS)
        const add = name.includes('plain') ? ['a@example.com'] : [['a@example.com', 'label']]
        for (const compact of [false, true]) await directory.update({ add, remove: numbered(2), compact })
      }
      outcomes.add(await outcomeOf(use))
    })
    await fc.assert(property, settings)
    expect([...outcomes]).toEqual(expect.arrayContaining(['ok', 'CORRUPT_DATA']))
  },
  timeout,
)

test(
  'a find under any manifest ends, or is refused',
  async () => {
    const [workshop, outcomes] = [await openWorkshop({}), new Set()]
    const servers = await Promise.all(
      NAMES.map(async (name) => await served({ directory: await loadDirectory(pathOf(name), OPTIONS), quota: false })),
    )
    const property = fc.asyncProperty(fc.nat(NAMES.length - 1), changes, async (number, list) => {
      const { fetch } = watchedFetch(async (bytes, route) => {
        if (route !== 'directory') return bytes
        const text = Buffer.concat([Buffer.from('\n'), changed(bytes.subarray(32), list)])
        return Buffer.concat([Buffer.from(await nameOf(text, workshop)), text])
      })
      const use = async () => (await openDirectory(servers[number].url, { fetch, normalize: email })).find(numbered(2))
      outcomes.add(await outcomeOf(use))
    })
    await fc.assert(property, settings)
    expect([...outcomes]).toEqual(expect.arrayContaining(['ok', 'PEER_MISBEHAVED']))
  },
  timeout,
)
