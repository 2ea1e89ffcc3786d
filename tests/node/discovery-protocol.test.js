// What passes between a client and a directory's server: the standard, what it shows, and what damage does.

import { ristretto255_oprf } from '@noble/curves/ed25519.js'
import { blake3 } from '@noble/hashes/blake3.js'
import { openDirectory } from 'hushset/discovery'
import { generateKey } from 'hushset/node'
import { expect, test } from 'vitest'
import { built, httpUrl, offered, opened, published, watchedFetch } from '../support/directories.js'
import { codes, ENGINES, failure, served } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const { voprf } = ristretto255_oprf
const keysOf = (key) => voprf.deriveKeyPair(Buffer.from(key.slice(-64), 'hex'), Buffer.from('hushset 1 directory'))
const pieces = (bytes, width) =>
  Array.from({ length: bytes.length / width }, (_, i) => Buffer.from(bytes.subarray(i * width, (i + 1) * width)))
const hex = (bytes) => Buffer.from(bytes).toString('hex')

/** A `fetch` that has @noble/curves answer each query. */
const answeredBy = ({ secretKey, publicKey }) =>
  watchedFetch((bytes, route, { body }) => {
    if (route !== 'evaluate') return bytes
    const { evaluated, proof } = voprf.blindEvaluateBatch(secretKey, publicKey, pieces(body, 32))
    return Buffer.concat([...evaluated, proof])
  }).fetch

test.each(ENGINES)(
  "@noble/curves as the client verifies a %s server's proof, and finds the published tags",
  async (engine) => {
    const [key, users] = [generateKey(), numbered(130)]
    const directory = await built(['first'], { key, engine })
    await directory.update({ add: users })
    const { url } = await served({ directory, engine })
    const { publicKey } = keysOf(key)
    expect(directory.publicKey).toBe(hex(publicKey))

    const queries = users.map((user) => ({ input: Buffer.from(user), ...voprf.blind(Buffer.from(user)) }))
    const body = Buffer.concat(queries.map(({ blinded }) => blinded))
    const answer = Buffer.from(
      await (await fetch(httpUrl(url, '/directory/evaluate'), { method: 'POST', body })).arrayBuffer(),
    )
    const evaluated = pieces(answer.subarray(0, -64), 32)
    const outputs = voprf.finalizeBatch(
      queries.map((query, i) => ({ ...query, evaluated: evaluated[i] })),
      publicKey,
      answer.subarray(-64),
    )
    const tags = outputs.map((output) => blake3(output, { context: Buffer.from('hushset 1 directory tag'), dkLen: 16 }))
    expect(pieces((await published(url)).files[1], 16).map(hex)).toEqual(
      tags.map((tag) => hex(tag.with(15, tag[15] & 254))).sort(),
    )
  },
)

test.each(ENGINES)(
  'a %s client accepts @noble/curves as the server, and catches it using another key',
  async (engine) => {
    const [key, contacts] = [generateKey(), numbered(130)]
    const { server, remote } = await offered(await built(numbered(50, 100), { key }), {
      engine,
      fetch: answeredBy(keysOf(key)),
    })
    expect((await remote.find(contacts)).items).toEqual(contacts.slice(100))
    const other = keysOf(generateKey())
    for (const keys of [other, { ...other, publicKey: keysOf(key).publicKey }]) {
      const cheated = await opened(server.url, { engine, fetch: answeredBy(keys) })
      expect((await failure(cheated.find(contacts))).code).toBe('PEER_MISBEHAVED')
    }
  },
)

test('a server that ignores the pinned key is caught before any contact is sent', async () => {
  const [directory, other] = [await built(['a']), await built(['a'])]
  const { url } = await served({ directory })
  const ignoring = (address, init) => fetch(address.split('?')[0], init)
  expect((await failure(openDirectory(url, { publicKey: other.publicKey, fetch: ignoring }))).code).toBe('MISMATCH')
})

test('requests show only how many contacts there are, and padTo hides that', async () => {
  const { server } = await offered(await built(numbered(30_000).map((user) => [user, 'x'.repeat(100)])))
  const seenFor = async (contacts, options) => {
    const watch = watchedFetch()
    await (await opened(server.url, { fetch: watch.fetch })).find(contacts, options)
    return {
      shape: watch.log.map(({ url, sent }) => `${url} ${sent.length}`).sort(),
      points: pieces(watch.of('evaluate')[0].sent, 32).map(hex),
    }
  }
  const runs = [
    await seenFor(numbered(3)),
    await seenFor(numbered(3)),
    await seenFor(['x', 'y', 'z', 'x']),
    await seenFor(numbered(1), { padTo: 3 }),
  ]
  expect(runs[0].shape.filter((line) => line.includes('/files/')).length).toBeGreaterThan(1)
  expect(runs.map(({ shape }) => shape)).toEqual(Array(4).fill(runs[0].shape))
  expect(new Set(runs.flatMap(({ points }) => points)).size).toBe(12)
})

test('published files show no label, no length of one, and no order; a label written again looks new', async () => {
  const [key, users] = [generateKey(), numbered(200)]
  const publish = async (entries) => published((await offered(await built(entries, { key }))).server.url)
  const [forwards, backwards] = [await publish(users), await publish(users.toReversed())]
  expect(forwards).toEqual(backwards)

  const entries = users.map((user, i) => [user, i === 0 ? 'x'.repeat(64) : 'same'])
  const editions = [await publish(entries), await publish(entries)]
  const blocks = editions.flatMap(({ files, manifest }) =>
    pieces(files[0].subarray(-200 * manifest.shards[0].width), 94),
  )
  // Each place in a sealed label takes many values, as in random bytes. Zero padding, a clear length or a fixed nonce would not.
  const variety = Array.from({ length: 94 }, (_, place) => new Set(blocks.map((block) => block[place])).size)
  expect([Math.min(...variety) > 160, new Set(blocks.map(hex)).size]).toEqual([true, 400])
})

test('damage to any answer is an error, never a short result', async () => {
  const directory = await built(numbered(20).map((user) => [user, 'label']))
  await directory.update({ remove: numbered(1) })
  const { server } = await offered(directory)
  const flip = (share) => (bytes) => {
    const at = Math.floor(share * (bytes.length - 1))
    return bytes.with(at, bytes[at] ^ 1)
  }
  const swap = (bytes) => Buffer.concat([bytes.subarray(32, 64), bytes.subarray(0, 32), bytes.subarray(64)])
  const faults = [
    ...[0, 0.3, 0.6, 0.95, 1].map(flip),
    (bytes) => bytes.subarray(0, -1),
    (bytes) => Buffer.concat([bytes, bytes]),
    () => '',
    swap,
  ]
  const attempts = ['directory', 'files', 'evaluate'].flatMap((damaged) =>
    faults.map(async (fault) => {
      const { fetch } = watchedFetch((bytes, route) => (route === damaged ? fault(bytes) : bytes))
      return (await opened(server.url, { fetch })).find(numbered(5))
    }),
  )
  expect(new Set(await codes(attempts))).toEqual(new Set(['PEER_MISBEHAVED']))
})

test('the server refuses a query that is not whole, valid points', async () => {
  const { url } = await served({ directory: await built(['a']), quota: false })
  const post = async (body) => (await fetch(httpUrl(url, '/directory/evaluate'), { method: 'POST', body })).status
  const good = voprf.blind(Buffer.of(1)).blinded
  const bodies = [Buffer.of(), good.subarray(1), Buffer.alloc(32), Buffer.alloc(32, 255), good]
  expect(await Promise.all(bodies.map(post))).toEqual([400, 400, 400, 400, 200])
})

test('files are immutable, need no token and can come from a CDN; the rest is never cached', async () => {
  const directory = await built(['a'])
  const [origin, mirror] = [await served({ directory, authorize: (token) => token }), await served({ directory })]
  const watch = watchedFetch()
  const remote = await opened(origin.url, { token: 'é token', cdnUrl: mirror.url, fetch: watch.fetch })
  expect((await remote.find(['a'])).items).toEqual(['a'])
  expect(
    watch.log.map(({ route, url, headers }) => [
      route,
      url.startsWith(httpUrl(mirror.url)),
      'authorization' in headers,
      url.includes('token'),
    ]),
  ).toEqual([
    ['directory', false, true, false],
    ['directory', false, true, false],
    ['files', true, false, false],
    ['evaluate', false, true, false],
  ])
  const routes = [new URL(watch.of('files')[0].url).pathname, `/directory/files/${'0'.repeat(32)}`, '/directory']
  const answers = await Promise.all(routes.map((route) => fetch(httpUrl(origin.url, route))))
  expect(answers.map(({ status, headers }) => [status, headers.get('cache-control')])).toEqual([
    [200, 'public, max-age=31536000, immutable'],
    [404, 'no-store'],
    [403, 'no-store'],
  ])
})

test('a silent server, a cancelled find and a closed client each fail clearly', async () => {
  const { server, remote } = await offered(await built(['a']))
  const hanging = (url, init) => (init.body ? new Promise(() => {}) : fetch(url, init))
  const stop = new AbortController()
  const attempts = [
    (await opened(server.url, { fetch: hanging, timeoutMs: 1000 })).find(['a']),
    remote.find(numbered(2000), { signal: stop.signal, onProgress: ({ phase }) => phase === 'blind' && stop.abort() }),
  ]
  expect(await codes(attempts)).toEqual(['TIMEOUT', 'ABORTED'])
  expect((await remote.find(['a'])).size).toBe(1)
  await remote.close()
  const plain = await served({}, () => {})
  expect(await codes([remote.find(['a']), openDirectory(plain.url)])).toEqual(['DISCONNECTED', 'UNSUPPORTED'])
})
