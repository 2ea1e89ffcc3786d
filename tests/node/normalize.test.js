import fc from 'fast-check'
import * as normalizers from 'hushset/normalize'
import { expect, test } from 'vitest'
import { failures, inMemory, onBoth } from '../support/sessions.js'
import { normalizeAll, SPELLINGS } from '../support/spellings.js'

const { email, phone, text } = normalizers

test.each(normalizeAll(normalizers).map((output, index) => [...SPELLINGS[index], output]))(
  '%s %s: %j is %j',
  (...row) => {
    expect(row[4]).toBe(row[3])
  },
)

test('normalising twice changes nothing more', () => {
  const part = fc.string({
    unit: fc.oneof(fc.constantFrom(...'aZ. İßΣ\u0301\u200b'), fc.string({ unit: 'binary', maxLength: 1 })),
    maxLength: 5,
  })
  const property = fc.property(part, part, (local, domain) => {
    for (const normalizer of [text, email]) {
      const once = normalizer.apply(`${local}@${domain}`)
      expect(once && normalizer.apply(once)).toBe(once)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 5000 })
})

test.each(['UK', 'England', 44])('the region %j is refused', (region) => {
  expect(() => phone({ region })).toThrow(expect.objectContaining({ code: 'INVALID_INPUT' }))
})

test('matches come back as they were given, and rejected items never match', async () => {
  const ours = ['none', ' A@X.example', Buffer.from('B@x.example'), 'a@x.example', '']
  const inputs = [ours, ['none', 'b@X.example', 'a@x.example']]
  const [{ items, indices, stats }] = await Promise.all(
    onBoth(await inMemory(), 'intersect', inputs, { normalize: email }),
  )
  expect([items, indices, stats.skipped, stats.duplicates]).toEqual([ours.slice(1, 3), [1, 2, 3], 2, 1])
})

test('each party has its own phone region', async () => {
  const inputs = [
    ['020 7946 0321', '+1 415 555 0132'],
    ['(415) 555-0132', '011 44 20 7946 0321'],
  ]
  const [ours, theirs] = ['GB', 'US'].map((region) => ({ normalize: phone({ region }) }))
  expect((await Promise.all(onBoth(await inMemory(), 'intersect', inputs, ours, theirs)))[0].size).toBe(2)
})

test("a caller's own normaliser is applied to keys and never to values", async () => {
  const normalize = { name: 'upper', apply: (item) => item.toUpperCase() }
  const [result] = await Promise.all(onBoth(await inMemory(), 'lookup', [['Key'], [['kEY', 'value']]], { normalize }))
  expect([result.items, result.values]).toEqual([['Key'], ['value']])
})

test.each([
  ['throws', ['secret'], (item) => JSON.parse(item)],
  ['returns nothing', ['secret'], () => {}],
  ['is asynchronous', ['secret'], async (item) => item],
  ['is given bytes that are not text', [Uint8Array.of(0xff)], (item) => item],
])('a normaliser that %s is an error', async (_, input, apply) => {
  const [error] = await failures(
    onBoth(await inMemory(), 'intersect', [input, []], { normalize: { name: 'own', apply } }),
  )
  expect([error.code, /position 0/.test(error.message), /secret/.test(error.message)]).toEqual([
    'INVALID_INPUT',
    true,
    false,
  ])
})
