// `intersect` against a malicious peer.

import { measure } from '../measure.js'
import { detail, heading, megabytes, row } from '../report.js'
import { B, inMemory, MILLION, reportEverywhere } from '../setups.js'

const by = (protocol, size) => ({ size, options: { security: 'malicious', protocol } })

export async function malicious() {
  heading('Malicious `intersect` by `vole`, 2^20 items a side')
  await reportEverywhere(by('vole', MILLION), { wasm: 1.3, native: 0.5, megabytes: 42 })
  heading('Malicious `intersect` by `rr17`, 2^16 items a side')
  await reportEverywhere(by('rr17', 2 ** 16), { wasm: 2.5, native: 1, megabytes: 330 }, { rounds: 3 })
  for (const [place, log] of [
    ['native', 19],
    ['wasm', 17],
  ]) {
    const result = await measure(await inMemory(place, by('rr17', 2 ** log)), { yardstick: B, rounds: 1, warmUps: 0 })
    row(
      `${place}: 2^${log}, the largest`,
      result.ratio,
      ' B',
      {},
      `${detail(result)}, ${Math.round(megabytes(result.peakBytes[0]))} MB of memory`,
    )
  }
}
