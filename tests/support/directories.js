// A directory, its server and its client. Everything is closed when its test ends.

import { openDirectory } from 'hushset/discovery'
import { buildDirectory, generateKey } from 'hushset/node'
import { closedAfterTest, served } from './sessions.js'

export const built = (entries, options) => buildDirectory(entries, { key: generateKey(), ...options })

export const opened = async (url, options) => closedAfterTest(await openDirectory(url, options))

export const httpUrl = (url, route = '') => url.replace(/^ws/, 'http') + route

/** A server for `directory` with no quota, and a client of it. */
export async function offered(directory, clientOptions, serverOptions) {
  const server = await served({ directory, quota: false, ...serverOptions })
  return { server, remote: await opened(server.url, clientOptions) }
}

/**
 * A `fetch` that keeps each exchange in `log`. `alter(bytes, route)` may give other bytes to answer with.
 * The route is `directory`, `evaluate`, `search` or `files`.
 */
export function watchedFetch(alter = (bytes) => bytes) {
  const log = []
  const watched = async (url, init) => {
    const response = await fetch(url, init)
    const route = url.match(/\/(evaluate|search|files)/)?.[1] ?? 'directory'
    const answer = Buffer.from(await response.arrayBuffer())
    log.push({ url, route, headers: init.headers, sent: Buffer.from(init.body ?? []), answer })
    return new Response(await alter(Buffer.from(answer), route, init), response)
  }
  return { log, fetch: watched, of: (route) => log.filter((exchange) => exchange.route === route) }
}

/** The manifest, and the bytes of the files that it names. */
export async function published(url) {
  const manifest = JSON.parse((await (await fetch(httpUrl(url, '/directory'))).text()).slice(32))
  const read = async ({ name }) =>
    Buffer.from(await (await fetch(httpUrl(url, `/directory/files/${name}`))).arrayBuffer())
  return { manifest, files: await Promise.all([...manifest.shards, ...manifest.changes].map(read)) }
}
