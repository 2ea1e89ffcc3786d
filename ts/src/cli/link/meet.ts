/** The three ways to meet a peer. Each ends with both opening frames exchanged. */

import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocket, WebSocketServer } from 'ws'
import type { Engine } from '../../engine/types.js'
import { HushsetError, ignore } from '../../errors.js'
import { DEFAULT_HANDSHAKE_MS } from '../../options.js'
import { addressOf, listen } from '../../server/mount.js'
import { Connection } from '../../session/connection.js'
import { joinedTransports } from '../../transport/memory.js'
import { nodeTransport, SOCKET_OPTIONS } from '../../transport/node-socket.js'
import type { Transport } from '../../transport/types.js'
import { reasonOf } from '../exit.js'
import type { Flags } from '../flags.js'
import { interruption } from '../interruption.js'
import { inform, say, warn } from '../terminal.js'
import { type Door, isToken, type Target } from './access.js'
import { decodeNote, encodeNote, type Note } from './note.js'

const DEFAULT_WAIT_MS = 600_000
const RETRY_MS = 250
const MOST_STRANGERS = 256
/** What a peer that has not started looks like, directly or through a proxy. */
const NOT_YET = /ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|response: 50[23]/

export interface Link {
  connection: Connection
  peerNote: Note | undefined
}

/** Waits for the peer, and swaps notes with it. */
export type Meet = (note: Note) => Promise<Link>

function connectionOver(transport: Transport, engine: Engine, flags: Flags): Connection {
  const connection = new Connection(engine, transport, { timeoutMs: flags.timeoutMs, threads: flags.threads })
  connection.abortOn(interruption.signal)
  return connection
}

async function greet(connection: Connection, note: Note, token?: string): Promise<Link> {
  connection.post({ type: 'open', token, note: encodeNote(note) })
  return { connection, peerNote: decodeNote((await connection.expect('opened')).note, note.operation) }
}

export function meetHere(engine: Engine, flags: Flags): Meet[] {
  const connections = joinedTransports().map((transport) => connectionOver(transport, engine, flags))
  return connections.map((connection) => (note) => greet(connection, note))
}

export function meetAt({ url, ca, token }: Target, engine: Engine, flags: Flags): Meet {
  const { waitMs = flags.timeoutMs ?? DEFAULT_WAIT_MS } = flags
  const { origin } = new URL(url)
  const dial = (handshakeTimeout: number): Promise<Connection> =>
    new Promise((resolve, reject) => {
      const socket = new WebSocket(url, { ...SOCKET_OPTIONS, ca, handshakeTimeout })
      socket.on('error', reject).on('open', () => resolve(connectionOver(nodeTransport(socket), engine, flags)))
    })
  return async (note) => {
    const end = performance.now() + waitMs
    for (let attempt = 0; ; attempt++) {
      const outcome = await dial(Math.max(RETRY_MS, end - performance.now())).catch(
        (error: NodeJS.ErrnoException) => error,
      )
      if (outcome instanceof Connection) return await greet(outcome, note, token)
      if (performance.now() >= end)
        throw new HushsetError(
          'TIMEOUT',
          `Nobody answered at ${origin} in ${waitMs} ms. Start the peer, or raise --wait-ms.`,
        )
      if (!NOT_YET.test(`${outcome.code} ${outcome.message}`)) throw unreachable(origin, outcome)
      if (attempt === 0) inform(`Waiting for the peer to listen at ${origin}.`)
      await sleep(RETRY_MS)
    }
  }
}

function unreachable(origin: string, error: NodeJS.ErrnoException): HushsetError {
  const advice = /ALTNAME/.test(error.code ?? '')
    ? "Connect by a name that the peer's certificate has."
    : /CERT|SIGNATURE/.test(error.code ?? '')
      ? 'If the peer made its own certificate, pass that file as --tls-ca.'
      : 'Check the address, and that it starts with wss:// just if the peer has a certificate.'
  const reason = error.code === 'EPROTO' ? 'it does not speak TLS' : reasonOf(error)
  return new HushsetError('DISCONNECTED', `Could not connect to ${origin}: ${reason}. ${advice}`)
}

/** A server names a wildcard by its loopback address, which could mislead. */
export function shownAddress(url: string, { host }: Door): string {
  return host === '0.0.0.0' || host === '::' ? `${url}, and on every other address of this machine` : url
}

/**
 * Takes the port at once, so that a clash shows before a long file is read. A peer that comes early is kept
 * waiting. The first to give the token is the one; any other is turned away.
 */
export async function meetFirst(door: Door, engine: Engine, flags: Flags): Promise<Meet> {
  const server = await listen({ ...door, handshakeMs: DEFAULT_HANDSHAKE_MS })
  const sockets = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false })
  const ready = once(server, 'ready') as Promise<[Note]>
  server.maxConnections = MOST_STRANGERS
  server.on('request', (_, response) =>
    response.writeHead(426).end('This is a Hushset party. Use hushset with --connect.\n'),
  )

  async function vet(connection: Connection, note: Note, origin: string | undefined): Promise<void> {
    // Any page that its user visits could otherwise reach a port on loopback.
    const isPageAllowed =
      origin === undefined || flags.origins?.some((allowed) => allowed === '*' || allowed === origin)
    if (!isPageAllowed) throw new HushsetError('UNAUTHORIZED', 'It is a web page that --origins does not list.')
    const opened = await connection.within(DEFAULT_HANDSHAKE_MS, () => connection.expect('opened'))
    if (!isToken(door.token, opened.token)) throw new HushsetError('UNAUTHORIZED', 'Its token is wrong or missing.')
    if (!server.listening) throw new HushsetError('RATE_LIMITED', 'Another peer came first.')
    const peerNote = decodeNote(opened.note, note.operation)
    connection.post({ type: 'open', token: undefined, note: peerNote && encodeNote(note) })
    server.close().emit('met', { connection, peerNote })
    inform('The peer has connected.')
  }

  server.on('upgrade', async (request, socket, head) => {
    const from = request.socket.remoteAddress
    socket.on('error', ignore)
    const [note] = await ready
    sockets.handleUpgrade(request, socket, head, (client) => {
      const connection = connectionOver(nodeTransport(client), engine, flags)
      vet(connection, note, request.headers.origin).catch((error: HushsetError) => {
        connection.fail(error)
        warn(`A client at ${from} was turned away. ${error.code === 'TIMEOUT' ? 'It was too slow.' : error.message}`)
      })
    })
  })
  return async (note) => {
    const met = once(server, 'met', {
      signal: flags.waitMs === undefined ? undefined : AbortSignal.timeout(flags.waitMs),
    })
    say(`Listening at ${shownAddress(addressOf(server) as string, door)}`)
    server.emit('ready', note)
    try {
      return (await met)[0]
    } catch {
      throw new HushsetError('TIMEOUT', `No peer came in ${flags.waitMs} ms. Start it, or raise --wait-ms.`)
    }
  }
}
