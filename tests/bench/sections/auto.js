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
  const method = isLong
    ? { rounds: 1, warmUps: 0 }
    : {
        rounds: link === 'slow' ? (log >= 16 ? 3 : 7) : log >= 16 ? 7 : 11,
        warmUps: log >= 16 || link === 'slow' ? 1 : 4,
      }
  const results = await measureInTurns(
    [server, client],
    protocols.map((protocol) => ({ protocol, link })),
    method,
  )
  relay.close()
  const [auto, ...fixed] = results
  // The traffic tells which was picked: `auto` adds only its lists and its choice.
  const picked = protocols[1 + fixed.findIndex(({ bytes }) => Math.abs(bytes - auto.bytes) < 100)]
  const times = protocols.map((protocol, index) => `\`${protocol}\` ${Math.round(results[index].wallMs)}`).join(', ')
  const ratio = auto.wallMs / Math.min(...fixed.map(({ wallMs }) => wallMs))
  row(`${LINKS[link].name}, ${engine}, 2^${log}`, ratio, '×', { atMost: 1.25 }, `picks \`${picked}\`; ${times} ms`)
}

export async function auto() {
  heading('`intersect` by `auto` against the best fixed choice, by link, client and size, with a native server')
  for (const link of Object.keys(LINKS)) {
    for (const engine of ['native', 'wasm']) {
      for (let log = 8; log <= 20; log += 2) await compare(engine, link, log)
    }
  }
}
