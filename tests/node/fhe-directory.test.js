// Directories with mode: 'fhe'.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildDirectory, generateKey, loadDirectory } from 'hushset/node'
import { describe, expect, test } from 'vitest'
import { hushset, lines, printed, start } from '../support/command.js'
import { built, httpUrl, offered, opened, published, watchedFetch } from '../support/directories.js'
import { folderWith } from '../support/files.js'
import { failure, PAIRINGS, served } from '../support/sessions.js'
import { numbered, plainIntersection, withoutStats } from '../support/sets.js'

const homomorphic = (entries, options) => built(entries, { mode: 'fhe', ...options })
const labelled = (users, label = (user) => user.toUpperCase()) => users.map((user) => [user, label(user)])

test.each(PAIRINGS)('a %s client and a %s server get the plaintext answer', async (engine, serverEngine) => {
  const users = numbered(6000)
  const directory = await homomorphic(labelled(users), { engine: serverEngine })
  const { remote } = await offered(directory, { engine }, { engine: serverEngine })
  for (const count of engine === serverEngine ? [0, 1, 1000, 5000] : [1000]) {
    const contacts = numbered(count, 5999 - (count >> 1))
    const [result, expected] = [await remote.find(contacts), plainIntersection(contacts, users)]
    expect(withoutStats(result)).toEqual({ ...expected, labels: expected.items.map((item) => item.toUpperCase()) })
    expect(result.stats).toMatchObject({ protocol: 'fhe', engine, peerSize: 6000 })
  }
  expect([directory.mode, directory.downloadBytes]).toEqual(['fhe', 0])
})

test.each([
  [0, undefined, 3, 1],
  [1, undefined, 3, 1],
  [200_000, undefined, 1512, 2],
  [30_000, 1, 3, 3],
  [30_000, 5000, 5000, 4],
])('%i entries for %s contacts a query find %i in %i searches', async (size, contactsPerQuery, count, searches) => {
  const [users, watched] = [numbered(size), watchedFetch()]
  const { remote } = await offered(await homomorphic(users, { contactsPerQuery }), { fetch: watched.fetch })
  const contacts = [...numbered(count, Math.max(0, size - (count >> 1))), '']
  contacts.push(contacts[0])
  expect(await remote.find(contacts)).toMatchObject(plainIntersection(contacts, users))
  expect(watched.of('search')).toHaveLength(searches)
})

test('labels keep their bytes and their type, from empty to the limit', async () => {
  const entries = [
    ['a', ''],
    ['b', Uint8Array.of(0, 255, 0)],
    ['c', 'é'.repeat(512)],
    ['d', new Uint8Array()],
  ]
  const { remote } = await offered(await homomorphic(entries))
  expect((await remote.find(['d', 'c', 'x', 'b', 'a'])).labels).toEqual(entries.map(([, label]) => label).reverse())
})

test.each(['native', 'wasm'])('on %s, updates reach an open client, and a saved file loads whole', async (engine) => {
  const [key, path, contacts] = [generateKey(), join(folderWith({}), 'users'), numbered(200, 900)]
  const plain = new Map(labelled(numbered(1000)))
  const directory = await buildDirectory(plain, { key, engine, mode: 'fhe', contactsPerQuery: 300 })
  const { remote, server } = await offered(directory)
  const expectPlain = async () => {
    const { items, labels } = await remote.find(contacts)
    expect(items.map((item, place) => [item, labels[place]])).toEqual(
      contacts.filter((contact) => plain.has(contact)).map((contact) => [contact, plain.get(contact)]),
    )
  }
  for (const update of [
    { add: labelled(numbered(2, 1050)), remove: numbered(10, 920) },
    { add: labelled(numbered(9000, 990), (user) => `a longer label for ${user}`), remove: [] },
  ]) {
    await directory.update(update)
    for (const user of update.remove) plain.delete(user)
    for (const [user, label] of update.add) plain.set(user, label)
    await expectPlain()
  }
  await directory.save(path)
  const { manifest } = await published(server.url)
  server.setDirectory(await loadDirectory(path, { key }))
  await expectPlain()
  expect((await published(server.url)).manifest).toEqual({ ...manifest, size: plain.size })
})

test('a search that an update has outdated is made again, with no second charge for the contacts', async () => {
  const directory = await homomorphic(numbered(10))
  const watched = watchedFetch(async (bytes, route) => {
    if (route === 'evaluate') await directory.update({ add: numbered(20_000, 10) })
    return bytes
  })
  const { remote } = await offered(directory, { fetch: watched.fetch })
  expect((await remote.find(numbered(4, 8))).size).toBe(4)
  expect([watched.of('evaluate').length, watched.of('search').length]).toEqual([1, 2])
})

test('searches that overlap each other and an update each get their own answer', async () => {
  const directory = await homomorphic(numbered(3000))
  const server = await served({ directory, quota: false })
  const finding = [1, 2, 3, 4].map(
    async (count) => (await (await opened(server.url)).find(numbered(9, 3000 - count))).size,
  )
  await directory.update({ remove: numbered(5) })
  expect(await Promise.all(finding)).toEqual([1, 2, 3, 4])
})

test('an update that fails or is cancelled leaves the directory as it was', async () => {
  const directory = await homomorphic([['a', 'old']])
  const controller = new AbortController()
  const onProgress = ({ phase }) => phase === 'polynomials' && controller.abort()
  const errors = [
    await failure(directory.update({ add: [['a', 'x'.repeat(1025)]] })),
    await failure(directory.update({ add: [['a', 'new']], signal: controller.signal, onProgress })),
  ]
  expect(errors.map(({ code }) => code)).toEqual(['LIMIT_EXCEEDED', 'ABORTED'])
  expect((await (await offered(directory)).remote.find(['a'])).labels).toEqual(['old'])
})

test.each([
  [{ contactsPerQuery: 10 }, 'INVALID_INPUT'],
  [{ mode: 'fhe', contactsPerQuery: 12_001 }, 'INVALID_INPUT'],
  [{ mode: 'fhe', padLengthTo: 1025 }, 'LIMIT_EXCEEDED'],
])('%j is refused', async (options, code) => {
  expect((await failure(built(['a'], options))).code).toBe(code)
})

describe('privacy', () => {
  test('no file is published, or served to one who knows its name', async () => {
    const [directory, path] = [await homomorphic(numbered(50)), join(folderWith({}), 'users')]
    await directory.save(path)
    const [, name] = readFileSync(path, 'latin1').match(/"name":"(\w+)"/)
    const { server } = await offered(directory)
    expect((await published(server.url)).files).toEqual([])
    expect((await fetch(httpUrl(server.url, `/directory/files/${name}`))).status).toBe(404)
  })

  test('the traffic follows from the announced number alone, and no two searches share a key', async () => {
    const [directory, logs] = [await homomorphic(numbered(50)), []]
    for (const contacts of [[], numbered(1), numbered(1), numbered(1600, 900)]) {
      const watched = watchedFetch()
      await (await offered(directory, { fetch: watched.fetch })).remote.find(contacts, { padTo: 1600 })
      logs.push(watched.log)
    }
    const shapes = logs.map((log) =>
      log.map(({ url, sent, answer }) => [url.split('/').pop(), sent.length, answer.length]),
    )
    expect(shapes).toEqual(Array(4).fill(shapes[0]))
    const starts = logs
      .flat()
      .filter(({ route }) => route === 'search')
      .map(({ sent }) => sent.toString('hex', 0, 32))
    expect(new Set(starts).size).toBe(8)
  })

  test('an answer is not decrypted until the last search has gone', async () => {
    const watched = watchedFetch((bytes, route) => (route === 'search' ? bytes.fill(1) : bytes))
    const { remote } = await offered(await homomorphic(numbered(5), { contactsPerQuery: 1 }), { fetch: watched.fetch })
    expect([(await failure(remote.find(numbered(3)))).code, watched.of('search').length]).toEqual([
      'PEER_MISBEHAVED',
      3,
    ])
  })
})

describe('faults', () => {
  const DAMAGE = [
    ['numbers out of range', (bytes) => bytes.fill(255, 4000, 4100)],
    ['altered numbers', (bytes) => bytes.fill(0, bytes.length - 100)],
    ['zeros', (bytes) => bytes.fill(0)],
    ['a cut', (bytes) => bytes.subarray(0, -1)],
  ]

  test.each(['native', 'wasm'])(
    'on %s, a malformed ciphertext either way is PEER_MISBEHAVED, and the next find works',
    async (engine) => {
      const server = await served({ directory: await homomorphic(numbered(9000), { engine }), quota: false, engine })
      for (const [, damage] of DAMAGE) {
        const upward = (url, init) =>
          fetch(url, url.includes('/search') ? { ...init, body: damage(Buffer.from(init.body)) } : init)
        const downward = watchedFetch((bytes, route) => (route === 'search' ? damage(bytes) : bytes)).fetch
        for (const fetch of [upward, downward]) {
          const remote = await opened(server.url, { engine, fetch })
          expect((await failure(remote.find(numbered(3)))).code).toBe('PEER_MISBEHAVED')
        }
      }
      expect((await (await opened(server.url, { engine })).find(numbered(3))).size).toBe(3)
    },
  )

  test('searches have a quota of their own, and a find that cannot finish spends none', async () => {
    const directory = await homomorphic(numbered(5), { contactsPerQuery: 1 })
    const { remote } = await offered(directory, {}, { quota: { items: 100, searches: 3, seconds: 60 } })
    expect(await failure(remote.find(numbered(4)))).toMatchObject({ code: 'RATE_LIMITED', remote: true })
    expect((await remote.find(numbered(3))).size).toBe(3)
    expect((await failure(remote.find(numbered(1)))).code).toBe('RATE_LIMITED')
  })

  test('too many searches, or too much to download, are refused before anything is evaluated', async () => {
    const [directory, watched] = [await homomorphic(numbered(5), { contactsPerQuery: 1 }), watchedFetch()]
    const { remote } = await offered(directory, { fetch: watched.fetch, maxDownloadBytes: 100_000 })
    expect((await failure(remote.find(numbered(257)))).message).toContain('at most 256 contacts')
    expect((await failure(remote.find(numbered(2)))).message).toContain('maxDownloadBytes')
    expect(watched.of('evaluate')).toEqual([])
  })
})

test('the command builds, updates, serves and searches one', async () => {
  const folder = folderWith({
    users: lines('id,handle', 'a,@a', 'b,bee'),
    more: lines('id,handle', 'c,sea'),
    mine: lines('id', 'c', 'x', 'b'),
  })
  const common = '--key id --value handle --key-file key'
  const build = await hushset(
    folder,
    `directory build users ${common} --mode fhe --contacts-per-query 10 --out saved --json`,
  )
  expect(JSON.parse(build.stdout)).toMatchObject({ mode: 'fhe', size: 2 })
  await printed(folder, `directory update saved --add more ${common}`)
  const server = start(folder, 'directory serve saved --key-file key --listen 0')
  expect(await printed(folder, `directory find mine --key id --connect ${await server.url()}`)).toBe(
    lines('id,label', 'c,sea', 'b,bee'),
  )
  expect(await printed(folder, 'cardinality users mine --key id --protocol fhe')).toBe('1\n')
})
