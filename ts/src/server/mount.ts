/** Takes one path of an HTTP server, and leaves the rest to its other listeners. */

import { once } from 'node:events'
import { createServer, type Server as HttpServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import type { Duplex } from 'node:stream'
import { Server as TlsServer } from 'node:tls'
import { HushsetError, invalid } from '../errors.js'
import type { Settings } from './options.js'

export interface Mount {
  url(): string
  /** Stops taking the path. It resolves once a server of our own has closed. */
  release(): Promise<void>
}

export type Respond = (request: IncomingMessage, response: ServerResponse, route: string) => void
export type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void
type Listener = (request: IncomingMessage, ...rest: never[]) => void

/** What lies under the path. Without a path any prefix will do, since a proxy may pass its own on. */
const ROUTE = /^(.*)\/(health|directory|directory\/evaluate|directory\/search|directory\/files\/[0-9a-f]{32})$/

export async function mount(options: Settings, upgrade: Upgrade, respond: Respond): Promise<Mount> {
  const server = options.server ?? (await listen(options))
  const { path } = options
  const pathOf = (request: IncomingMessage): string => request.url?.split('?')[0] ?? ''
  const isOurs = (request: IncomingMessage): boolean => path === undefined || pathOf(request) === path
  const routeOf = (request: IncomingMessage): string | undefined => {
    const [, prefix, route] = pathOf(request).match(ROUTE) ?? []
    return path === undefined || prefix === path.replace(/\/+$/, '') ? route : undefined
  }
  const answer = (request: IncomingMessage, response: ServerResponse): void => {
    const route = routeOf(request)
    if (route) respond(request, response, route)
    else reply(426, 'This is a Hushset server. Use connect() or openDirectory().')(request, response)
  }
  const reply = (status: number, text: string) => (_: IncomingMessage, response: ServerResponse) => {
    response.writeHead(status, { 'content-type': 'text/plain' }).end(`${text}\n`)
  }
  const refuseUpgrade: Upgrade = (_, socket) => {
    socket.on('error', () => {}).end('HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n', () => socket.destroy())
  }
  const restores = [
    intercept(server, 'upgrade', isOurs, upgrade, refuseUpgrade),
    intercept(
      server,
      'request',
      (request) => isOurs(request) || routeOf(request) !== undefined,
      answer,
      reply(404, 'Not found'),
    ),
  ]
  let url: string | undefined
  return {
    url() {
      if (server.listening) url = addressOf(server, path)
      if (url === undefined) throw invalid('The server has no URL until it listens on a port.')
      return url
    },
    async release() {
      if (server.listening) url = addressOf(server, path)
      for (const restore of restores) restore()
      if (options.server) return
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}

export async function listen(place: Pick<Settings, 'port' | 'host' | 'tls' | 'handshakeMs'>): Promise<HttpServer> {
  const { port = 0, host = '127.0.0.1', tls, handshakeMs } = place
  // Node allows no longer than its own limit on a whole request.
  const ms = Math.ceil(Math.min(handshakeMs, 300_000))
  const limits = { headersTimeout: ms, connectionsCheckingInterval: Math.ceil(ms / 4) }
  try {
    const server = tls ? createTlsServer({ ...limits, handshakeTimeout: ms, ...tls }) : createServer(limits)
    await once(server.listen(port, host), 'listening')
    return server
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code ?? 'see the cause'
    const message = `Could not listen on ${host} port ${port} (${reason}). Check port, host and tls.`
    throw new HushsetError('INVALID_INPUT', message, { cause })
  }
}

export function addressOf(server: HttpServer, path = ''): string | undefined {
  const address = server.address()
  if (address === null || typeof address === 'string') return undefined
  const host = { '0.0.0.0': '127.0.0.1', '::': 'localhost' }[address.address] ?? address.address
  return `${server instanceof TlsServer ? 'wss' : 'ws'}://${host.includes(':') ? `[${host}]` : host}:${address.port}${path}`
}

/** Node emits an upgrade only if something listens for it. */
function placeholder(): void {}

/**
 * Gives the function that undoes it. `unclaimed` answers what no other listener would.
 *
 * It wraps `emit`, so that a listener added later cannot answer the same request a second time.
 */
function intercept(
  server: HttpServer,
  event: 'request' | 'upgrade',
  isOurs: (request: IncomingMessage) => boolean,
  ours: Listener,
  unclaimed: Listener,
): () => void {
  const emitter: { emit(name: string, request: IncomingMessage, ...rest: never[]): boolean } = server
  const { emit } = emitter
  let isActive = true
  const wrapper: typeof emit = (name, request, ...rest) => {
    if (!isActive || name !== event) return emit.call(server, name, request, ...rest)
    if (isOurs(request)) ours(request, ...rest)
    else if (server.listeners(event).every((listener) => listener === placeholder)) unclaimed(request, ...rest)
    else emit.call(server, name, request, ...rest)
    return true
  }
  emitter.emit = wrapper
  server.on(event, placeholder)
  return () => {
    if (isActive) server.off(event, placeholder)
    isActive = false
    // If a later mount has wrapped ours in turn, ours stays there and only forwards.
    if (emitter.emit === wrapper) emitter.emit = emit
  }
}
