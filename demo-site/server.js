/** Runs the sample lists once from Node, then serves the page that does the same from a browser. */

import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { connect } from 'hushset'
import { serve } from 'hushset/node'
import { email } from 'hushset/normalize'
import { describeCost } from './describe.js'
import { contacts, customers } from './samples.js'

/** @type {(name: string) => string} */
const local = (name) => fileURLToPath(new URL(name, import.meta.url))

const script = await build({ entryPoints: [local('page.ts')], bundle: true, minify: true, format: 'esm', write: false })
const files = new Map([
  ['/', { type: 'text/html', body: readFileSync(local('index.html'), 'utf8') }],
  ['/style.css', { type: 'text/css', body: readFileSync(local('style.css'), 'utf8') }],
  ['/page.js', { type: 'text/javascript', body: script.outputFiles[0]?.text }],
])

const site = createServer((request, response) => {
  const file = files.get(request.url?.split('?')[0] ?? '')
  response.writeHead(file ? 200 : 404, { 'content-type': `${file?.type ?? 'text/plain'}; charset=utf-8` })
  response.end(file?.body ?? 'Not found')
})
const port = Number(process.env.PORT ?? 8080)
await once(site.listen(port, '127.0.0.1'), 'listening').catch(() => {
  console.log(`Port ${port} is not free, so another is used.`)
  return once(site.listen(0, '127.0.0.1'), 'listening')
})

const list = customers()
const server = await serve({ server: site, path: '/match' }, (session) => session.intersect(list, { normalize: email }))

const session = await connect(server.url)
const { items, stats } = await session.intersect(contacts, { normalize: email })
await session.close()
console.log(`\nOf ${contacts.length} contacts, ${items.length} are among the server's ${stats.peerSize} customers:`)
for (const item of items) console.log(`  ${item.trim()}`)
console.log(`Over a WebSocket: ${describeCost(stats)}`)
console.log(`\nDo the same in a browser at ${new URL('/', server.url.replace('ws', 'http'))} (Ctrl-C stops the server)`)
