// Small sets, against @openmined/psi.js.

import { measure } from '../measure.js'
import { detail, heading, megabytes, row } from '../report.js'
import { inMemory, PLACES } from '../setups.js'
import { inNode } from '../subjects.js'

/** psi.js takes ten seconds, so work that is over in milliseconds runs several times for each of its turns. */
async function againstPsiJs(title, spec, atLeast, method) {
  heading(`${title}, 2^12 items a side, against @openmined/psi.js`)
  const peer = await inNode({ ...spec, kind: 'psijs' })
  row('psi.js', 1, '×', {}, detail(await measure([{ ...peer, stop() {} }], { rounds: 1, warmUps: 0 })))
  let result
  for (const place of PLACES) {
    result = await measure(await inMemory(place, spec), { yardstick: peer, ...method })
    row(place, 1 / result.ratio, '×', place === 'native' ? {} : { atLeast }, detail(result))
  }
  peer.stop()
  return result
}

export const small = () =>
  againstPsiJs('`intersect` by `auto`', { size: 2 ** 12 }, 100, { rounds: 15, warmUps: 5, runsPerTurn: 5 })

export async function cardinality() {
  const spec = { size: 2 ** 12, operation: 'cardinality', options: { protocol: 'dh' } }
  const { bytes } = await againstPsiJs('`cardinality` by `dh`', spec, 6)
  row('Traffic', megabytes(bytes), ' MB', { atMost: 0.3 })
}
