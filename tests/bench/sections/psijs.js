// Small sets, against @openmined/psi.js.

import { measure } from '../measure.js'
import { detail, heading, megabytes, row } from '../report.js'
import { inMemory, PLACES } from '../setups.js'
import { inNode } from '../subjects.js'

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

export const small = () => againstPsiJs('`intersect` by `auto`', { size: 2 ** 12 }, 100, { rounds: 15, warmUps: 5 })

export async function cardinality() {
  const spec = { size: 2 ** 12, operation: 'cardinality', options: { protocol: 'dh' } }
  const { bytes } = await againstPsiJs('`cardinality` by `dh`', spec, 6, { rounds: 3 })
  row('Traffic', megabytes(bytes), ' MB', { atMost: 0.3 })
}
