// Unless a test is about timeouts, it sets none, so a party that waited would fail it by hanging.

import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { connect, openSession } from 'hushset'
import { email, text } from 'hushset/normalize'
import { afterEach, describe, expect, test } from 'vitest'
import { listenForSockets, relay } from '../support/proxy.js'
import {
  closedAfterTest,
  codes,
  ENGINES,
  expectNextSessionWorks,
  failure,
  failures,
  inMemory,
  onBoth,
  overSocket,
  overStreams,
} from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const INPUTS = [numbered(30_000), numbered(30_000, 10_000)]
const HTML = '<!doctype html><title>502 Bad Gateway</title>'
/** For each protocol and side, offsets in its hello, its base OTs, and early and late in its bulk. */
const PLACES = Object.entries({ kkrt: [400_000, 800_000], vole: [60_000, 330_000] }).flatMap(([protocol, bulk]) =>
  [0, 1].flatMap((side) => [150, 3000, ...bulk].map((offset) => [protocol, side, offset])),
)

describe.each(ENGINES)('on the %s engine', (engine) => {
  const patient = { engine, timeoutMs: Infinity }
  const through = (alter, options = patient) =>
    overSocket(options, options, async (url) => closedAfterTest(await relay(url, alter)).url)

  afterEach(() => expectNextSessionWorks(engine))

  test.each(PLACES)(
    'by %s, a connection dropped at side %i, byte %i, is DISCONNECTED on both sides',
    async (protocol, writer, target) => {
      const sessions = await through((bytes, { side, offset, cut }) =>
        side === writer && offset + bytes.length > target ? cut() : bytes,
      )
      expect(await codes(onBoth(sessions, 'intersect', INPUTS, { protocol }))).toEqual(['DISCONNECTED', 'DISCONNECTED'])
    },
  )

  test.each(PLACES)(
    'by %s, a byte flipped at side %i, byte %i, is PEER_MISBEHAVED on both sides',
    async (protocol, writer, target) => {
      const sessions = await through((bytes, { side, offset }) => {
        if (side === writer && target >= offset && target < offset + bytes.length) bytes[target - offset] ^= 1
        return bytes
      })
      // With this option, neither party has finished before the other has read all of its bulk.
      const errors = await failures(onBoth(sessions, 'intersect', INPUTS, { protocol, reveal: 'both' }))
      expect(errors.map(({ code, remote }) => [code, remote])).toEqual(
        [0, 1].map((side) => ['PEER_MISBEHAVED', side === writer]),
      )
    },
  )

  test('a link that falls silent is TIMEOUT on both sides', async () => {
    const sessions = await through((bytes, { side, offset }) => (side === 0 && offset > 20_000 ? undefined : bytes), {
      engine,
      timeoutMs: 1000,
    })
    expect(await codes(onBoth(sessions, 'intersect', INPUTS))).toEqual(['TIMEOUT', 'TIMEOUT'])
  })

  test('a server that says nothing, and a peer that starts nothing, are TIMEOUT', async () => {
    const silent = closedAfterTest(await listenForSockets(() => {}))
    const options = { engine, timeoutMs: 100 }
    const [[receiver], [, sender]] = [await inMemory(options), await inMemory(options)]
    const waits = [connect(silent.url, options), receiver.intersect(['a']), sender.proposal()]
    expect(await codes(waits)).toEqual(['TIMEOUT', 'TIMEOUT', 'TIMEOUT'])
  })

  test('a party that reads slowly keeps the link alive, but not past a deadline', async () => {
    async function* slowly() {
      await sleep(2500)
      yield 'a'
    }
    const sessions = await overSocket({ engine, timeoutMs: 800 }, { engine })
    const hurried = await overSocket({ engine, deadlineMs: 500 }, { engine })
    const [late, inTime] = [hurried, sessions].map((pair) => onBoth(pair, 'intersect', [['a'], slowly()]))
    expect(await codes(late)).toEqual(['TIMEOUT', 'TIMEOUT'])
    expect((await Promise.all(inTime))[0].size).toBe(1)
  })

  test('an idle session outlives its timeout', async () => {
    const sessions = await inMemory({ engine, timeoutMs: 500 })
    await sleep(1000)
    expect((await Promise.all(onBoth(sessions, 'intersect', [['a'], ['a']])))[0].size).toBe(1)
  })

  test.each([
    ['garbage', Buffer.concat([Buffer.of(0xf9), randomBytes(500)])],
    ['one stray byte', Buffer.of(0)],
    ['an HTML page', HTML],
    ['an oversized message', Buffer.alloc(2 << 20)],
  ])('%s from the peer is PEER_MISBEHAVED', async (_, message) => {
    const server = closedAfterTest(await listenForSockets((client) => client.send(message)))
    expect((await failure(connect(server.url, patient))).code).toBe('PEER_MISBEHAVED')

    const readable = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(message)) })
    const session = await openSession({ readable, writable: new WritableStream() }, { ...patient, role: 'sender' })
    expect((await failure(session.intersect(['a']))).code).toBe('PEER_MISBEHAVED')
  })

  test.each([200, 502])('an HTML page with status %i, or no server at all, is DISCONNECTED', async (status) => {
    const site = createServer((_, response) => response.writeHead(status).end(HTML))
    await once(site.listen(0, '127.0.0.1'), 'listening')
    const url = `http://127.0.0.1:${site.address().port}`
    expect(await failure(connect(url, patient))).toMatchObject({
      code: 'DISCONNECTED',
      message: expect.stringContaining(`${status}`),
    })
    await once(site.close(), 'close')
    expect((await failure(connect(url, patient))).message).toContain('ECONNREFUSED')
  })

  test('a stream that breaks is DISCONNECTED, with its cause', async () => {
    const cause = new Error('cable')
    const breaking = () => ({
      transform: (bytes, controller) => (bytes.length > 5000 ? controller.error(cause) : controller.enqueue(bytes)),
    })
    const errors = await failures(onBoth(await overStreams(breaking, patient), 'intersect', INPUTS))
    expect(errors.map(({ code }) => code)).toEqual(['DISCONNECTED', 'DISCONNECTED'])
    expect(errors.map((error) => error.cause)).toContain(cause)
  })

  test.each([
    ['role', { role: 'sender' }, {}, {}],
    ['reveal', {}, { reveal: 'both' }, {}],
    ['normalize', {}, { normalize: email }, { normalize: text }],
    ['normalize', {}, {}, { normalize: text }],
  ])('a difference in %s is a MISMATCH that both sides name', async (field, client, ours, theirs) => {
    const errors = await failures(
      onBoth(await overSocket({ ...patient, ...client }, patient), 'intersect', [['a'], INPUTS[1]], ours, theirs),
    )
    for (const error of errors)
      expect(error).toMatchObject({ code: 'MISMATCH', message: expect.stringContaining(`disagree on ${field}`) })
  })

  test('different operations are a MISMATCH', async () => {
    const [receiver, sender] = await inMemory(patient)
    expect(await codes([receiver.lookup(['a']), sender.intersect(['a'])])).toEqual(['MISMATCH', 'MISMATCH'])
  })

  test.each(['input', 'handshake', 'hash', 'setup', 'oprf'])(
    'an abort in the %s phase is ABORTED on both sides',
    async (at) => {
      for (const side of [0, 1]) {
        const controller = new AbortController()
        const aborting = {
          protocol: 'kkrt',
          signal: controller.signal,
          onProgress: ({ phase }) => phase === at && controller.abort('why'),
        }
        const running = onBoth(
          await overSocket(patient, patient),
          'intersect',
          INPUTS,
          ...(side ? [{}, aborting] : [aborting, {}]),
        )
        const errors = await failures(running)
        expect([errors[0].code, errors[1].code, errors[side].cause]).toEqual(['ABORTED', 'ABORTED', 'why'])
      }
    },
  )

  test('closing, or a signal, ends an operation whose input never comes', async () => {
    const stuck = () => ({ [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) })
    const controller = new AbortController()
    const [closed, signalled] = [
      await inMemory(patient),
      await overSocket({ ...patient, signal: controller.signal }, patient),
    ]
    const ending = codes([closed, signalled].flatMap((sessions) => onBoth(sessions, 'intersect', [stuck(), []])))
    await sleep(50)
    controller.abort()
    await closed[0].close()
    expect(await ending).toEqual(Array(4).fill('ABORTED'))
  })

  test('a session that has failed or closed says so', async () => {
    const [failed, closed] = [await inMemory(patient), await inMemory(patient)]
    await failures(onBoth(failed, 'intersect', [[1], []]))
    await closed[0].close()
    expect(await codes([...failed, ...closed].map((session) => session.intersect([])))).toEqual(
      Array(4).fill('DISCONNECTED'),
    )
  })

  test('a progress callback that throws cancels the operation', async () => {
    const onProgress = ({ phase }) => phase === 'oprf' && JSON.parse('')
    expect(await codes(onBoth(await inMemory(patient), 'intersect', INPUTS, { onProgress }, {}))).toEqual([
      'ABORTED',
      'ABORTED',
    ])
  })

  test('a peer that grants credit and never reads cannot fill our memory', async () => {
    const blocked = (side) => {
      let passed = 0
      return {
        transform(bytes, controller) {
          passed += bytes.length
          controller.enqueue(bytes)
          if (side === 0 && passed > 100_000) return new Promise(() => {})
        },
      }
    }
    // The sender's opening holds its first grant, of 4 MiB, which is repeated here.
    const granting = (side) => {
      let isFirst = true
      const transform = (bytes, controller) => {
        controller.enqueue(bytes)
        for (let copy = 0; isFirst && copy < 20; copy++) controller.enqueue(bytes.slice(-16))
        isFirst = false
      }
      return side === 0 ? blocked(side) : { transform }
    }
    const [ours, theirs] = onBoth(
      await overStreams(granting, patient),
      'intersect',
      [[], []],
      { protocol: 'kkrt', padTo: 500_000 },
      {},
    )
    theirs.catch(() => {})
    expect(await failure(ours)).toMatchObject({
      code: 'PEER_MISBEHAVED',
      message: expect.stringContaining('does not read'),
    })
  })
})
