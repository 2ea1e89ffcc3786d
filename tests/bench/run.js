// `npm run bench [section...]`. docs/performance.md gives the method.

import { existsSync, readFileSync } from 'node:fs'
import { cpus } from 'node:os'
import { gzipSync } from 'node:zlib'
import { bundle } from '../support/browser.js'
import { measure } from './measure.js'
import { detail, heading, megabytes, missed, row } from './report.js'
import { inChromium, inNode } from './subjects.js'

const MILLION = 2 ** 20
const KKRT = { size: MILLION, options: { protocol: 'kkrt' } }
const B = await inNode({ kind: 'hashing', size: MILLION })

/** Both parties in one process or page. */
async function inMemory(place, spec) {
  return [await (place === 'Chromium' ? inChromium(spec) : inNode({ ...spec, kind: 'pair', engine: place }))]
}

/** A server process and a client, over a WebSocket. A page's server is native. */
async function overSocket(place, spec) {
  const server = await inNode({ ...spec, kind: 'server', engine: place === 'Chromium' ? 'native' : place })
  const client = { ...spec, kind: 'client', engine: place, url: server.url }
  return [server, await (place === 'Chromium' ? inChromium(client) : inNode(client))]
}

const PLACES = ['native', 'wasm', 'Chromium']

async function againstPsiJs(title, spec, atLeast, method) {
  heading(`${title}, 2^12 items a side, against @openmined/psi.js`)
  const peer = await measure([await inNode({ ...spec, kind: 'psijs' })], { rounds: 3, warmUps: 0 })
  row('psi.js', 1, '×', {}, detail(peer))
  let result
  for (const place of PLACES) {
    result = await measure(await inMemory(place, spec), method)
    row(place, peer.cpuMs / result.cpuMs, '×', place === 'native' ? {} : { atLeast }, detail(result))
  }
  return result
}

const sections = {
  async kkrt() {
    heading('`intersect` by `kkrt`, 2^20 items a side, both parties in one process')
    const baseline = await measure([{ ...B, stop() {} }], { rounds: 3 })
    row('B: SHA-256 and compare, insecure', 1, ' B', {}, detail(baseline))
    const plain = await measure([await inNode({ kind: 'set', size: MILLION })], { yardstick: B, rounds: 3 })
    row('A plain `Set`, insecure', plain.ratio, ' B', {}, detail(plain))
    for (const place of PLACES) {
      const result = await measure(await inMemory(place, KKRT), { yardstick: B })
      row(place, result.ratio, ' B', { atMost: place === 'native' ? 0.45 : 1 }, detail(result))
      if (place === 'Chromium') row('Traffic', megabytes(result.bytes), ' MB', { atMost: 108 })
    }
  },

  async socket() {
    heading('The same over a WebSocket, each party in its own process')
    for (const place of PLACES) {
      const result = await measure(await overSocket(place, KKRT), { yardstick: B, rounds: 3 })
      row(place === 'Chromium' ? 'Chromium with a native server' : place, result.ratio, ' B', {}, detail(result))
      for (const [side, party] of ['server', 'client'].entries()) {
        if (place === 'Chromium' && party === 'server') continue
        row(`${place} ${party}: peak memory`, megabytes(result.peakBytes[side]), ' MB', { atMost: 300 })
        const stallMs = result.stallMs[side]
        if (place !== 'Chromium') row(`${place} ${party}: longest stall`, stallMs, ' ms', { atMost: 50 })
        else
          row(
            'Chromium client: longest task over 50 ms',
            result.longTaskMs[side],
            ' ms',
            { atMost: 50 },
            `a timer waited ${Math.round(stallMs)} ms at most`,
          )
      }
    }
  },

  small: () => againstPsiJs('`intersect` by `auto`', { size: 2 ** 12 }, 100, { rounds: 15, warmUps: 5 }),

  async cardinality() {
    const spec = { size: 2 ** 12, operation: 'cardinality', options: { protocol: 'dh' } }
    const { bytes } = await againstPsiJs('`cardinality` by `dh`', spec, 6, { rounds: 3 })
    row('Traffic', megabytes(bytes), ' MB', { atMost: 0.3 })
  },

  async union() {
    heading('`union` by `dh`, 2^16 items of 16 bytes a side')
    const spec = { size: 2 ** 16, itemBytes: 16, operation: 'union', options: { protocol: 'dh' } }
    const hasIfma = existsSync('/proc/cpuinfo') && readFileSync('/proc/cpuinfo', 'utf8').includes('avx512ifma')
    for (const place of PLACES) {
      const result = await measure(await inMemory(place, spec), { yardstick: B, rounds: 3 })
      row(place, result.ratio, ' B', { atMost: place !== 'native' ? 11 : hasIfma ? 3 : 4.5 }, detail(result))
      if (place === 'Chromium') row('Traffic', megabytes(result.bytes), ' MB', { atMost: 7.2 })
    }
  },

  async threads() {
    heading('One party on two threads, against one: `cardinality` of 2 items against 2^15, by `permuted-oprf`')
    // The sender does all but a few of the multiplications, so its peer leaves it the machine.
    const spec = { size: 2, peerSize: 2 ** 15, operation: 'cardinality', options: { protocol: 'permuted-oprf' } }
    for (const place of ['native', 'Chromium']) {
      const [single] = await inMemory(place, { ...spec, threads: 1 })
      await single.run()
      const result = await measure(await inMemory(place, { ...spec, threads: 2 }), { yardstick: single, by: 'wallMs' })
      await single.stop()
      row(place, 1 / result.ratio, '×', { atLeast: 1.6 }, detail(result))
    }
  },

  async scale() {
    heading('`intersect` by `kkrt` at other sizes')
    for (const [place, log] of [
      ['native', 24],
      ['wasm', 22],
    ]) {
      const [tenth, whole] = [await inMemory(place, { ...KKRT, size: 104_858 }), await inMemory(place, KKRT)]
      const [small, large] = [await measure(tenth, { rounds: 9, warmUps: 3 }), await measure(whole)]
      row(`${place}: time from 2^20 / 10 to 2^20`, large.cpuMs / small.cpuMs, '×', { atMost: 13 })
      row(`${place}: memory from 2^20 / 10 to 2^20`, large.peakBytes[0] / small.peakBytes[0], '×', { atMost: 13 })
      const largest = await measure(await inMemory(place, { ...KKRT, size: 2 ** log }), {
        yardstick: B,
        rounds: 1,
        warmUps: 0,
      })
      row(
        `${place}: 2^${log}, the largest`,
        largest.ratio,
        ' B',
        {},
        `${detail(largest)}, ${Math.round(megabytes(largest.peakBytes[0]))} MB of memory`,
      )
    }
  },

  async size() {
    heading('Download')
    const gzipped = gzipSync(await bundle("export * from 'hushset'"), { level: 9 })
    row('Browser entry, minified and gzipped', gzipped.length / 1000, ' kB', { atMost: 250 })
  },
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)
const unknown = chosen.find((name) => !Object.hasOwn(sections, name))
if (unknown) throw new Error(`There is no section '${unknown}'. Choose from ${Object.keys(sections).join(', ')}.`)
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`)
await B.run()
for (const name of chosen) await sections[name]()
B.stop()
console.log(missed.length > 0 ? `\nMissed: ${missed.join('; ')}.` : '\nEvery target is met.')
