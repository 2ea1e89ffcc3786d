// Where the parties run, and the yardstick that they are measured against.

import { measure } from './measure.js'
import { detail, megabytes, row } from './report.js'
import { inChromium, inNode } from './subjects.js'

export const MILLION = 2 ** 20
export const PLACES = ['native', 'wasm', 'Chromium']
export const B = await inNode({ kind: 'hashing', size: MILLION })

/** A subject of this kind, in Node on one of its engines or in a page. */
export const placed = (place, spec) => (place === 'Chromium' ? inChromium(spec) : inNode({ ...spec, engine: place }))

/** Both parties in one process or page. */
export const inMemory = async (place, spec) => [await placed(place, { ...spec, kind: 'pair' })]

/** A server process and a client, over a WebSocket. A page's server is native. */
export async function overSocket(place, spec) {
  const server = await placed(place === 'Chromium' ? 'native' : place, { ...spec, kind: 'server' })
  return [server, await placed(place, { ...spec, kind: 'client', url: server.url })]
}

/** The rows for one piece of work in every place, against its targets in B and MB. */
export async function reportEverywhere(spec, targets, method = {}) {
  for (const place of PLACES) {
    const result = await measure(await inMemory(place, spec), { yardstick: B, ...method })
    const engine = place === 'native' ? 'native' : 'wasm'
    row(place, result.ratio, ' B', { atMost: targets[engine], mark: targets.marks?.[engine] }, detail(result))
    if (place === 'Chromium') row('Traffic', megabytes(result.bytes), ' MB', { atMost: targets.megabytes })
  }
}
