// `intersect` in buckets: its result, its padding and its bound.

import { expect, test } from 'vitest'
import { intersectInBuckets, loadBound } from '../../dist/cli/buckets.js'
import { Column } from '../../dist/cli/input/column.js'
import { Fields } from '../../dist/engine/fields.js'
import { lines, numbered, printed, start } from '../support/command.js'
import { folderWith } from '../support/files.js'
import { failure } from '../support/sessions.js'

test('no bucket passes the bound, but for a chance of 2^-40 in all', () => {
  for (const buckets of [2, 3, 32, 1024]) {
    for (const keys of [60, 1000, 2 ** 20, 20e6]) {
      const bound = loadBound(keys, buckets)
      let [logChance, tail] = [keys * Math.log1p(-1 / buckets), 0]
      for (let load = 1; load <= Math.min(keys, 2 * bound); load++) {
        logChance += Math.log((keys - load + 1) / (load * (buckets - 1)))
        if (load > bound) tail += Math.exp(logChance)
      }
      expect(Math.log2(tail * buckets)).toBeLessThan(-40)
    }
  }
  expect(loadBound(20e6, 32) / (20e6 / 32)).toBeLessThan(1.02)
})

/** What a sender with these keys passes to each run. */
async function runsOf(keys, nonces = new Uint8Array(32), flags = {}) {
  const [runs, column] = [[], new Column('key')]
  for (const key of keys) column.add(key)
  const run = async (input, options) => {
    const items = []
    for await (const { bytes } of input.items) items.push(...Buffer.from(bytes).toString('hex').match(/.{32}/g))
    runs.push({ items, options })
    return { report: new Fields(Uint8Array.of()), stats: { phases: [] } }
  }
  await intersectInBuckets(
    run,
    { file: { rows: keys.length, skipped: 0 }, keys: column },
    { buckets: 4, nonces, flags },
  )
  return runs.slice(1)
}

const KEYS = Array.from({ length: 2000 }, (_, index) => `k${index}`)

test('every run announces one size, which repeats do not change, and says how many buckets share its λ', async () => {
  const stated = (runs) => runs.map(({ options }) => [options.padTo, options.buckets])
  expect(stated(await runsOf([...KEYS, ...Array(9000).fill('k0')]))).toEqual(Array(4).fill([loadBound(2000, 4), 4]))
  expect(stated(await runsOf(KEYS, undefined, { padTo: 5000 }))).toEqual(Array(4).fill([loadBound(5000, 4), 4]))
})

test('the salt moves the keys, and a bucket that overflows stops the run', async () => {
  const [first, second] = [await runsOf(KEYS), await runsOf(KEYS, new Uint8Array(32).fill(1))]
  expect(new Set([...first, ...second].flatMap(({ items }) => items)).size).toBe(4000)
  const crowd = []
  for (const key of KEYS.slice(0, 400)) if ((await runsOf([key]))[0].items.length === 1) crowd.push(key)
  expect((await failure(runsOf(crowd))).message).toContain('overflowed')
})

test('one party can ask for buckets, and both then get the rows of a single run', async () => {
  const folder = folderWith({
    a: `${numbered(0, 60_000)}${lines(',blank', 'k59999,again', 'k1,again')}`,
    b: numbered(40_000, 30_000),
  })
  const listener = start(folder, 'intersect b --key id --reveal both --listen 0 --buckets 5 --json')
  const rows = await printed(folder, `intersect a --key id --reveal both --connect ${await listener.url()}`)
  expect(rows).toBe(
    lines('id,note', ...Array.from({ length: 20_000 }, (_, i) => `k${40_000 + i},n${40_000 + i}`), 'k59999,again'),
  )
  const { indices, size, stats } = JSON.parse((await listener.ended).stdout)
  expect([indices, size, stats.peerSize]).toEqual([[...Array(20_000).keys()], 20_000, 5 * loadBound(60_000, 5)])
})

test('a file past the limit of one run is split unasked', async () => {
  const files = { a: 'id\nk7\nk1599999\nz\n', b: numbered(0, 1_600_000) }
  const { items, stats } = JSON.parse(await printed(files, 'intersect a b --key id --json'))
  expect([items, stats.peerSize]).toEqual([['k7', 'k1599999'], 2 * loadBound(1_600_000, 2)])
})

test('asking for many buckets does not get a small set past --min-peer-size', async () => {
  const folder = folderWith({ a: numbered(0, 40), b: numbered(0, 500) })
  const listener = start(folder, 'intersect b --key id --listen 0 --min-peer-size 60')
  const client = start(folder, `intersect a --key id --buckets 1024 --connect ${await listener.url()}`)
  expect(await client.ended).toMatchObject({ status: 4, stdout: '' })
  expect(await listener.ended).toMatchObject({
    status: 4,
    stderr: expect.stringContaining('buckets whose size puts it outside --min-peer-size'),
  })
})
