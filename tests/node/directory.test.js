// Building, updating and rotating a directory, against the plaintext answer.

import { Readable } from 'node:stream'
import fc from 'fast-check'
import { openDirectory } from 'hushset/discovery'
import { buildDirectory, generateKey } from 'hushset/node'
import { email, text } from 'hushset/normalize'
import { expect, test } from 'vitest'
import { built, httpUrl, offered, opened, published, watchedFetch } from '../support/directories.js'
import { codes, ENGINES, failure, PAIRINGS } from '../support/sessions.js'
import { numbered, plainIntersection, withoutStats } from '../support/sets.js'

const labelled = (items, prefix = 'of ') => items.map((item) => [item, prefix + item])

test.each(PAIRINGS)('a %s client and a %s server get the plaintext answer at every size', async (client, engine) => {
  for (const size of [0, 1, 2, 129, 3000]) {
    const users = numbered(size)
    const { remote } = await offered(await built(users, { engine }), { engine: client }, { engine })
    for (const contacts of [[], numbered(1), numbered(257, size >> 1)]) {
      const { items, indices, size: found, stats } = await remote.find(contacts)
      expect({ items, indices, size: found }).toEqual(plainIntersection(contacts, users))
      expect([stats.engine, stats.peerSize, remote.size]).toEqual([client, size, size])
    }
  }
})

test('no entry is lost across shards, or across the queries of a long list', async () => {
  const users = numbered(40_000)
  const [watch, directory] = [
    watchedFetch(),
    await built(labelled(users, 'a label that is long enough for several shards, ')),
  ]
  const { remote } = await offered(directory, { fetch: watch.fetch })
  const contacts = numbered(42_000).reverse()
  const { labels, ...found } = withoutStats(await remote.find(contacts))
  expect(found).toEqual(plainIntersection(contacts, users))
  expect(labels.filter((label, index) => !label.endsWith(`, ${found.items[index]}`))).toEqual([])
  expect([watch.of('files').length > 1, watch.of('evaluate').length]).toEqual([true, 2])
})

test.each(ENGINES)('on %s, labels come back in the type that they were given in', async (engine) => {
  const labels = ['', 'é𝄞\0', '\ufeffmark', new Uint8Array(), Uint8Array.of(0, 255), 'x'.repeat(16_384)]
  const users = numbered(labels.length)
  const { remote } = await offered(await built(new Map(users.map((user, i) => [user, labels[i]])), { engine }), {
    engine,
  })
  expect((await remote.find(['stranger', ...users])).labels).toEqual(labels)
})

test('input rules are those of sessions', async () => {
  const directory = await built(Readable.from([' A@Example.com', 'a@example.com', '', 'no address', 'b@example.com']), {
    normalize: email,
  })
  expect([directory.size, directory.stats.skipped, directory.stats.duplicates]).toEqual([2, 2, 1])
  const { remote } = await offered(directory, { normalize: email })
  const bytes = new TextEncoder().encode('B@example.com')
  const result = await remote.find(['', 'a@EXAMPLE.com', bytes, 'no address', 'A@example.com', 'c@example.com'])
  expect(withoutStats(result)).toEqual({ items: ['a@EXAMPLE.com', bytes], indices: [1, 2, 4], size: 2 })
  expect([result.stats.skipped, result.stats.duplicates]).toEqual([2, 1])
})

test('input and options that cannot work are refused', async () => {
  const [key, spent] = [generateKey(), ['a'].values()]
  const { remote, server } = await offered(await built(spent))
  const invalid = [
    buildDirectory(['a']),
    buildDirectory(['a'], { key: 'password' }),
    buildDirectory(['a'], { key, normalise: text }),
    ...[
      'abc',
      spent,
      ['a', ['b', 'label']],
      [
        ['a', 'one'],
        ['a', 'two'],
      ],
      [['a', 5]],
      ['\ud800'],
    ].map((entries) => built(entries)),
    built([['a', 'too long']], { padLengthTo: 3 }),
    remote.find('abc'),
    remote.find([7]),
    remote.find(['a', 'b'], { padTo: 1 }),
    openDirectory('not a url'),
    openDirectory(server.url, { publicKey: key }),
  ]
  const long = 'x'.repeat(65_536)
  const tooLarge = [
    built([long]),
    built([['a', long.slice(0, 16_385)]]),
    remote.find([long]),
    openDirectory(server.url, { maxDownloadBytes: 1 }),
  ]
  const other = [openDirectory(server.url, { normalize: text }), built([], { mode: 'other' })]
  expect(await Promise.all([invalid, tooLarge, other].map(codes))).toEqual([
    invalid.map(() => 'INVALID_INPUT'),
    tooLarge.map(() => 'LIMIT_EXCEEDED'),
    ['MISMATCH', 'UNSUPPORTED'],
  ])
  expect((await remote.find(['a'])).items).toEqual(['a'])
})

test('building streams its input, reports progress and can be cancelled', async () => {
  const [stop, fractions, ahead] = [new AbortController(), [], []]
  await built(numbered(20_000), { onProgress: ({ fraction }) => fractions.push(fraction) })
  expect([fractions.length > 5, fractions.at(-1), fractions]).toEqual([true, 1, fractions.toSorted((a, b) => a - b)])

  let read = 0
  const endless = (function* () {
    for (;;) yield `${read++}`
  })()
  const onProgress = ({ entries }) => {
    ahead.push(read - entries)
    if (entries > 20_000) stop.abort()
  }
  expect((await failure(built(endless, { threads: 2, onProgress, signal: stop.signal }))).code).toBe('ABORTED')
  // Reading runs ahead by one slice of time. Unchecked, it would be millions ahead by now.
  expect(Math.max(...ahead)).toBeLessThan(500_000)
})

test('any run of updates leaves what a Map would hold', async () => {
  const users = numbered(12)
  const some = fc.subarray(users)
  const step = fc.record({ add: some, remove: some, label: fc.string(), compact: fc.nat(9).map((n) => n === 0) })
  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 40 }), async (steps) => {
    const model = new Map(labelled(users.slice(0, 6)))
    const directory = await built(model)
    const { remote } = await offered(directory)
    for (const { add, remove, label, compact } of steps) {
      for (const user of remove) model.delete(user)
      for (const user of add) model.set(user, label)
      await directory.update({ add: add.map((user) => [user, label]), remove, compact })
      const { items, labels } = await remote.find(users)
      expect([new Map(items.map((item, i) => [item, labels[i]])), directory.size, remote.size]).toEqual([
        model,
        model.size,
        model.size,
      ])
    }
  })
  await fc.assert(property, { numRuns: 6 })
})

test('a returning client fetches only the change, and stats count all that it fetched', async () => {
  const [watch, directory] = [watchedFetch(), await built(numbered(20_000))]
  const { remote } = await offered(directory, { fetch: watch.fetch })
  const fetchedBy = async (contacts) => {
    watch.log.length = 0
    const { items, stats } = await remote.find(contacts)
    const total = (name, log = watch.log) => log.reduce((sum, exchange) => sum + exchange[name].length, 0)
    expect([stats.bytesSent, stats.bytesReceived]).toEqual([total('sent'), total('answer')])
    return [items, total('answer', watch.of('files'))]
  }
  const [first, last] = [...numbered(1), ...numbered(1, 20_000)]
  expect(await fetchedBy([first, last])).toEqual([[first], directory.downloadBytes])
  expect(directory.downloadBytes).toBeLessThan(5.26 * 20_000)
  expect(await fetchedBy([first, last])).toEqual([[first], 0])
  await directory.update({ add: numbered(100, 20_000), remove: [first, 'stranger'] })
  expect(await fetchedBy([first, last])).toEqual([[last], 101 * 16])
})

test('many updates stay a few files, and heavy ones are folded in', async () => {
  const directory = await built(numbered(10))
  const { server, remote } = await offered(directory)
  await Promise.all(numbered(60, 10).map((user) => directory.update({ add: [user] })))
  expect([(await published(server.url)).manifest.changes.length, (await remote.find(numbered(80))).size]).toEqual([
    16, 70,
  ])
  await directory.update({ add: numbered(17_000, 70), remove: numbered(5) })
  expect([(await published(server.url)).manifest.changes, (await remote.find(numbered(80))).size]).toEqual([[], 75])
})

test('a failed update changes nothing', async () => {
  const directory = await built(['a'])
  const { remote } = await offered(directory)
  const failed = [{ add: ['b', 7], remove: ['a'] }, { add: [['b', 'label']] }, { remove: 'a' }, { delete: ['a'] }]
  expect(await codes(failed.map((update) => directory.update(update)))).toEqual(Array(4).fill('INVALID_INPUT'))
  expect((await remote.find(['a', 'b'])).items).toEqual(['a'])
})

test('keys rotate under load without a failed request', async () => {
  const users = numbered(300)
  const editions = await Promise.all(['0', '1', '2', '3'].map((name) => built(users.map((user) => [user, name]))))
  const { server } = await offered(editions[0])
  const [seen, contacts] = [new Set(), numbered(200, 200)]
  const keepFinding = async () => {
    const remote = await opened(server.url)
    while (!seen.has('3')) {
      const { items, labels } = await remote.find(contacts)
      expect([items, new Set(labels).size]).toEqual([users.slice(200), 1])
      // With no grace, the other clients' queries under the old key are turned back, and start again.
      if (!seen.has(labels[0]) && labels[0] !== '3')
        server.setDirectory(editions[Number(labels[0]) + 1], labels[0] === '1' ? { graceMs: 0 } : {})
      seen.add(labels[0])
    }
  }
  await Promise.all(Array.from({ length: 6 }, keepFinding))
})

test('a pinned client keeps its key through the grace, and is then refused', async () => {
  const [old, fresh] = [await built(['old']), await built(['new'])]
  const { server, remote } = await offered(old, { publicKey: old.publicKey })
  const either = await opened(server.url, { publicKey: [old.publicKey, fresh.publicKey] })
  const found = async (client) => (await client.find(['old', 'new'])).items
  server.setDirectory(fresh)
  expect([await found(remote), await found(either)]).toEqual([['old'], ['new']])
  server.setDirectory(old)
  server.setDirectory(fresh, { graceMs: 0 })
  expect([(await failure(found(remote))).code, await found(either)]).toEqual(['MISMATCH', ['new']])
})

test('rotating with no grace withdraws every earlier key, and its files', async () => {
  const [leaked, second, third] = [await built(['a']), await built(['a']), await built(['a'])]
  const { server, remote } = await offered(leaked, { publicKey: leaked.publicKey })
  const file = httpUrl(server.url, `/directory/files/${(await published(server.url)).manifest.shards[0].name}`)
  server.setDirectory(second)
  expect([(await fetch(file)).status, (await remote.find(['a'])).size]).toEqual([200, 1])
  server.setDirectory(third, { graceMs: 0 })
  expect([(await fetch(file)).status, (await failure(remote.find(['a']))).code]).toEqual([404, 'MISMATCH'])
})
