/** Serves the demo's pages and its directory on one port. It reads PORT, DEMO_HOST and DEMO_QUOTA. */

import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { serve } from 'hushset/node'
import { users } from './data/users.js'
import { cachedDirectory } from './server/directory.js'
import { PAGES } from './server/layout.js'
import { buildPages } from './server/pages.js'

const DEFAULT_PORT = 8080
const PATH = '/contacts'

/** @type {(message: string) => never} */
function stop(message) {
  console.error(message)
  process.exit(1)
}

/** @type {(name: string, least: number, most: number) => number | undefined} */
function setting(name, least, most) {
  const text = process.env[name]
  if (!text) return undefined
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
  return stop(`${name} must be a whole number from ${least} to ${most}, not "${text}".`)
}

const [host, port] = [process.env.DEMO_HOST || '127.0.0.1', setting('PORT', 0, 65_535)]
const quota = { items: setting('DEMO_QUOTA', 1, 1e9) ?? 50_000, seconds: 3600 }

const folder = fileURLToPath(new URL('../build/demo', import.meta.url))
const directory = await cachedDirectory(users(), folder, console.log)
const { publicKey, size, downloadBytes } = directory
const site = createServer(await buildPages({ path: PATH, publicKey, size, downloadBytes, hourlyQuota: quota.items }))
const server = await serve({ server: site, path: PATH, directory, quota })

try {
  await once(site.listen(port ?? DEFAULT_PORT, host), 'listening')
} catch (error) {
  const { code } = /** @type {NodeJS.ErrnoException} */ (error)
  if (code !== 'EADDRINUSE') stop(`Could not listen on ${host} (${code}). Check DEMO_HOST and PORT.`)
  if (port !== undefined) stop(`Port ${port} is in use. Choose another PORT, or 0 for any that is free.`)
  console.log(`Port ${DEFAULT_PORT} is in use, so the demo takes another.`)
  await once(site.listen(0, host), 'listening')
}

console.log(`\nThe Hushset demo is running, with ${size.toLocaleString('en')} users. Ctrl-C stops it.\n`)
for (const { name, path } of PAGES)
  console.log(`  ${name.padEnd(12)}${new URL(path, server.url.replace('ws', 'http'))}`)
