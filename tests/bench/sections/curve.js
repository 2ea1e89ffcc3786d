// Operations that do curve work for each item.

import { existsSync, readFileSync } from 'node:fs'
import { measure } from '../measure.js'
import { detail, heading, row } from '../report.js'
import { B, inMemory, reportEverywhere } from '../setups.js'

export async function union() {
  heading('`union` by `dh`, 2^16 items of 16 bytes a side')
  const spec = { size: 2 ** 16, itemBytes: 16, operation: 'union', options: { protocol: 'dh' } }
  const hasIfma = existsSync('/proc/cpuinfo') && readFileSync('/proc/cpuinfo', 'utf8').includes('avx512ifma')
  await reportEverywhere(
    spec,
    { wasm: 11, native: hasIfma ? 3 : 4.5, megabytes: 7.2, marks: hasIfma ? { native: 1 } : {} },
    { rounds: 3 },
  )
}

export async function privateId() {
  heading('`privateId`, natively, 2^14 items a side')
  for (const protocol of ['dh', 'vole']) {
    const result = await measure(
      await inMemory('native', { size: 2 ** 14, operation: 'privateId', options: { protocol } }),
      { yardstick: B, rounds: 3 },
    )
    row(`\`${protocol}\``, result.ratio, ' B', {}, detail(result))
  }
}

export async function threads() {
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
}
