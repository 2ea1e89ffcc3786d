// Whether `auto` picks well, by the time that the client waits on a shaped link.

import { LINKS, shaped } from '../link.js'
import { measureInTurns } from '../measure.js'
import { heading, row } from '../report.js'
import { inNode } from '../subjects.js'

async function compare(engine, link, log) {
  const spec = { size: 2 ** log }
  const server = await inNode({ ...spec, kind: 'host', engine: 'native' })
  const relay = await shaped(server.url, LINKS[link])
  const client = await inNode({ ...spec, kind: 'guest', engine, url: relay.url })
  // Above 2^12, `dh` takes many times as long as either of the others.
  const protocols = ['auto', 'kkrt', 'vole', ...(log <= 12 ? ['dh'] : [])]
  const isLong = link === 'slow' && log >= 18
  const method = {
    rounds: isLong ? 1 : link === 'slow' || log >= 18 ? 3 : 11,
    warmUps: isLong ? 0 : log >= 16 || link === 'slow' ? 1 : 4,
  }
  const times = await measureInTurns(
    [server, client],
    protocols.map((protocol) => ({ protocol, link })),
    method,
  )
  relay.close()
  const detail = protocols.map((protocol, index) => `\`${protocol}\` ${Math.round(times[index])}`).join(', ')
  row(
    `${LINKS[link].name}, ${engine}, 2^${log}`,
    times[0] / Math.min(...times.slice(1)),
    '×',
    { atMost: 1.25 },
    `${detail} ms`,
  )
}

export async function auto() {
  heading('`intersect` by `auto` against the best fixed choice, by link, client and size, with a native server')
  for (const link of Object.keys(LINKS)) {
    for (const engine of ['native', 'wasm']) {
      for (let log = 8; log <= 20; log += 2) await compare(engine, link, log)
    }
  }
}
