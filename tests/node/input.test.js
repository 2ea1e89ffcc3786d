import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { runInNewContext } from 'node:vm'
import { connect, openSession, pair } from 'hushset'
import { text } from 'hushset/normalize'
import { describe, expect, test } from 'vitest'
import { codes, failure, failures, inMemory, onBoth } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const intersect = async (ours, theirs, options) =>
  (await Promise.all(onBoth(await inMemory(), 'intersect', [ours, theirs], options)))[0]

/** The receiver's error, after checking that the peer was told. */
async function refusal(input, options) {
  const [ours, theirs] = await failures(onBoth(await inMemory(), 'intersect', [input, ['a']], options, {}))
  expect([ours.remote, theirs.remote]).toEqual([false, true])
  return ours
}

function* generate() {
  yield* ['a', 'b', 'a']
}

const ONE_SHOT = {
  generator: generate,
  'async generator': async function* () {
    yield* generate()
  },
  'array iterator': () => [...generate()].values(),
  'Node stream': () => Readable.from(generate()),
  'web stream': () => Readable.toWeb(Readable.from(generate())),
  'line reader': () =>
    createInterface({
      input: new Readable({
        read() {
          this.push('a\nb\na\n')
          this.push(null)
        },
      }),
    }),
  'wrapped generator': (source = generate()) => ({
    *[Symbol.iterator]() {
      yield* source
    },
  }),
}

describe('input', () => {
  test.each(Object.keys(ONE_SHOT))('from a %s works once, and is then refused', async (kind) => {
    const sessions = await inMemory()
    const input = ONE_SHOT[kind]()
    const [result] = await Promise.all(onBoth(sessions, 'intersect', [input, ['a']]))
    expect(result).toMatchObject({ items: ['a'], indices: [0, 2], size: 1 })
    expect(await refusal(input)).toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringContaining('already been read'),
    })
  })

  test('from a collection or a fresh iterator each time can be used again', async () => {
    const set = new Set(['a'])
    for (const input of [set, set, ...Array(2).fill({ [Symbol.iterator]: generate })]) {
      expect((await intersect(input, ['a'])).size).toBe(1)
    }
    set.clear()
    expect((await intersect(set, ['a'])).size).toBe(0)
  })

  test('treats a string as its UTF-8 bytes, from any realm', async () => {
    const ours = [Buffer.from('xé').subarray(1), 'é', runInNewContext('Uint8Array.of(0xff)'), '\ufffd']
    const result = await intersect(ours, ['é', Uint8Array.of(0xff)])
    expect(result.indices).toEqual([0, 1, 2])
    expect(result.items[0]).toBe(ours[0])
  })

  test('is not shifted by changes during the operation, or by a reused buffer', async () => {
    const [ours, options] = [['a', 'b'], { reveal: 'receiver' }]
    function* reusing() {
      const buffer = Buffer.alloc(1)
      for (const letter of 'bc') yield buffer.fill(letter)
    }
    const running = onBoth(await inMemory(), 'intersect', [ours, reusing()], options)
    ours.reverse()
    options.reveal = 'both'
    const [received, sent] = await Promise.all(running)
    expect([received.items, received.indices, sent.items]).toEqual([['b'], [1], undefined])
  })

  test('from a reused buffer comes back as it was when read', async () => {
    function* reusing() {
      const buffer = Buffer.alloc(1)
      for (const letter of 'abc') yield buffer.fill(letter)
    }
    expect((await intersect(reusing(), ['b'])).items).toStrictEqual([Buffer.from('b')])
  })

  test('from a stream that fails while it is queued is an error, not a crash', async () => {
    const sessions = await inMemory()
    const earlier = onBoth(sessions, 'intersect', [numbered(50_000), []])
    const [error] = await failures(onBoth(sessions, 'intersect', [createReadStream('no/such/file'), []]))
    expect([error.code, error.cause.code, (await earlier[0]).size]).toEqual(['INVALID_INPUT', 'ENOENT', 0])
  })

  test('may hold items of up to 2^20 bytes', async () => {
    const longest = 'x'.repeat(2 ** 20)
    expect((await intersect([`${longest.slice(1)}y`, longest], [longest])).indices).toEqual([1])
    for (const overlong of [`${longest}x`, 'é'.repeat(2 ** 19 + 1), new Uint8Array(2 ** 20 + 1)]) {
      expect(await refusal(['a', overlong])).toMatchObject({
        code: 'LIMIT_EXCEEDED',
        message: expect.stringContaining('position 1'),
      })
    }
  })

  test.each([
    ['a bare string', 'secret', 'single item'],
    ['bare bytes', new Uint8Array(3), 'single item'],
    ['nothing', undefined, 'cannot be iterated'],
    ['a promise', Promise.resolve([]), 'Await it'],
    ['a number', ['secret', 7], 'position 1'],
    ['a hole', Object.assign([], { 0: 'secret', 2: 'b' }), 'position 1'],
    ['a pair', [['secret', 'b']], 'position 0'],
    ['other typed arrays', [new Uint16Array(1)], 'position 0'],
    ['a late null', [...numbered(10_000), null], 'position 10000'],
    ['a lone surrogate', [...numbered(5000), 'secret\ud83d'], 'position 5000'],
    ['halves of a surrogate pair', ['secret\ud83d', '\ude00'], 'position 0'],
  ])('of %s is refused, naming no item', async (_, input, hint) => {
    for (const normalize of [undefined, text]) {
      const { code, message } = await refusal(input, { normalize })
      expect([code, message.includes(hint), message.includes('secret')]).toEqual(['INVALID_INPUT', true, false])
    }
  })

  test('that throws is refused, with its cause', async () => {
    const cause = new Error('disk')
    async function* broken() {
      yield 'a'
      throw cause
    }
    expect(await refusal(broken())).toMatchObject({ code: 'INVALID_INPUT', cause })
  })

  test('above the WASM limit is refused', async () => {
    const running = onBoth(await inMemory({ engine: 'wasm' }), 'intersect', [[], []], { padTo: 2 ** 22 + 1 }, {})
    expect(await codes(running)).toEqual(['LIMIT_EXCEEDED', 'LIMIT_EXCEEDED'])
  })
})

describe('the pairs of a lookup', () => {
  const lookup = async (pairs, options) => onBoth(await inMemory(), 'lookup', [['a', 'b'], pairs], {}, options)

  test('may repeat with one value, and a blank key is skipped', async () => {
    const [result, { stats }] = await Promise.all(
      await lookup(
        [
          ['a', 'x'],
          ['', 'y'],
          ['', 'z'],
          ['a', 'x'],
        ],
        { padTo: 9, padLengthTo: 30 },
      ),
    )
    expect([result.values, stats.duplicates, stats.skipped]).toEqual([['x'], 1, 2])
  })

  test.each([
    [
      'two values for one key',
      [
        ['a', 'x'],
        ['b', 'x'],
        ['a', 'y'],
      ],
      'Positions 0 and 2',
    ],
    [
      'two types for one key',
      [
        ['a', 'x'],
        ['a', Buffer.from('x')],
      ],
      'Positions 0 and 1',
    ],
    ['a two-letter string as a pair', ['ab'], 'position 0'],
    [
      'a number as a value',
      [
        ['a', 'x'],
        ['b', 1],
      ],
      'value at position 1',
    ],
  ])('are refused with %s', async (_, pairs, hint) => {
    const [theirs, ours] = await failures(await lookup(pairs))
    expect([theirs.code, ours.code, ours.message]).toEqual(['ABORTED', 'INVALID_INPUT', expect.stringContaining(hint)])
  })
})

describe('options', () => {
  test.each([
    [{ normalise: text }, 'INVALID_INPUT'],
    [{ normalize: 'email' }, 'INVALID_INPUT'],
    [{ normalize: { name: 'none', apply: String } }, 'INVALID_INPUT'],
    [{ reveal: 'sender' }, 'INVALID_INPUT'],
    [{ link: 'medium' }, 'INVALID_INPUT'],
    [{ padTo: 1 }, 'INVALID_INPUT'],
    [{ padTo: 2.5 }, 'INVALID_INPUT'],
    [{ minPeerSize: 5, maxPeerSize: 4 }, 'INVALID_INPUT'],
    [null, 'INVALID_INPUT'],
    [{ maxPeerSize: 0 }, 'LIMIT_EXCEEDED'],
    [{ minPeerSize: 2 }, 'LIMIT_EXCEEDED'],
    [{ security: 'malicious', reveal: 'both' }, 'UNSUPPORTED'],
    [{ protocol: 'other' }, 'UNSUPPORTED'],
  ])('%j is %s', async (options, code) => {
    expect((await refusal(['a', 'b'], options)).code).toBe(code)
  })

  test.each([
    ['a timeout of zero', () => pair({ timeoutMs: 0 })],
    ['an unknown engine', () => pair({ engine: 'gpu' })],
    ['a role for a pair', () => pair({ role: 'sender' })],
    ['streams without a role', () => openSession(new TransformStream())],
    ['something other than streams', () => openSession({}, { role: 'sender' })],
    ['a relative URL in Node', () => connect('/match')],
    ['a URL of another scheme', () => connect('ftp://127.0.0.1')],
  ])('a session is refused with %s', async (_, open) => {
    expect((await failure(open())).code).toBe('INVALID_INPUT')
  })
})
