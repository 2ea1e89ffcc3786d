// `intersect` on large sets.

import { measure } from '../measure.js'
import { detail, heading, megabytes, row } from '../report.js'
import { B, inMemory, MILLION, overSocket, PLACES, reportEverywhere } from '../setups.js'
import { inNode } from '../subjects.js'

const KKRT = { size: MILLION, options: { protocol: 'kkrt' } }
const VOLE = { size: MILLION, options: { protocol: 'vole' } }

export async function kkrt() {
  heading('`intersect` by `kkrt`, 2^20 items a side, both parties in one process')
  const baseline = await measure([{ ...B, stop() {} }], { rounds: 3 })
  row('B: SHA-256 and compare, insecure', 1, ' B', {}, detail(baseline))
  const plain = await measure([await inNode({ kind: 'set', size: MILLION })], { yardstick: B, rounds: 3 })
  row('A plain `Set`, insecure', plain.ratio, ' B', {}, detail(plain))
  await reportEverywhere(KKRT, { wasm: 1, native: 0.45, megabytes: 108 })
}

export async function vole() {
  heading('`intersect` by `vole`, 2^20 items a side, both parties in one process')
  await reportEverywhere(VOLE, { wasm: 1.1, native: 0.4, megabytes: 35, marks: { wasm: 0.56, native: 0.25 } })
  for (const place of ['native', 'wasm']) {
    const result = await measure(await overSocket(place, VOLE), { rounds: 3 })
    row(`${place}, over a WebSocket: peak memory of a party`, megabytes(Math.max(...result.peakBytes)), ' MB', {
      atMost: 300,
    })
    row(`${place}, over a WebSocket: longest stall`, Math.max(...result.stallMs), ' ms', { atMost: 50 })
    const identical = await inMemory(place, { ...VOLE, size: 2 ** 22, common: 2 ** 22 })
    const largest = await measure(identical, { yardstick: B, rounds: 1, warmUps: 0 })
    row(`${place}: identical sets of 2^22, all found`, largest.ratio, ' B', {}, detail(largest))
  }
}

export async function socket() {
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
}

export async function scale() {
  heading('`intersect` by `kkrt` at other sizes')
  for (const [place, log] of [
    ['native', 24],
    ['wasm', 22],
  ]) {
    const [tenth, whole] = [await inMemory(place, { ...KKRT, size: 104_858 }), await inMemory(place, KKRT)]
    const [small, large] = [await measure(tenth, { rounds: 9, warmUps: 3 }), await measure(whole)]
    row(`${place}: time from 2^20 / 10 to 2^20`, large.cpuMs / small.cpuMs, '×', { atMost: 13 })
    row(`${place}: memory from 2^20 / 10 to 2^20`, large.peakBytes[0] / small.peakBytes[0], '×', { atMost: 13 })
    const inTurns = { yardstick: B, rounds: 1 }
    const largest = await measure(await inMemory(place, { ...KKRT, size: 2 ** log }), inTurns)
    const below = await measure(await inMemory(place, { ...KKRT, size: Math.round(2 ** log / 10) }), { rounds: 3 })
    row(`${place}: time from 2^${log} / 10 to 2^${log}`, largest.cpuMs / below.cpuMs, '×', { atMost: 13 })
    row(
      `${place}: 2^${log}, the largest`,
      largest.ratio,
      ' B',
      {},
      `${detail(largest)}, ${Math.round(megabytes(largest.peakBytes[0]))} MB of memory`,
    )
  }
}
