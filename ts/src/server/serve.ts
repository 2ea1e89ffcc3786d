/** The server party: one session for each WebSocket client. */

import type { IncomingMessage } from 'node:http'
import { WebSocketServer } from 'ws'
import { loadEngine } from '../engine/node.js'
import { type ErrorCode, HushsetError, wrap } from '../errors.js'
import { abortError, Connection } from '../session/connection.js'
import { lendSession } from '../session/session.js'
import { nodeTransport, SOCKET_OPTIONS } from '../transport/node-socket.js'
import type { Role } from '../types.js'
import { mount } from './mount.js'
import { checkServeOptions, type Handler, type ServeOptions, type Server } from './options.js'
import { isAllowedOrigin } from './origins.js'

const DEFAULT_DEADLINE_MS = 10 * 60_000

/** Any client can cause the other errors at will, so by default they stay out of the log. */
const OWN_FAULTS: ErrorCode[] = ['INVALID_INPUT', 'UNSUPPORTED', 'CORRUPT_DATA', 'INTERNAL']

function logOwnFault(error: HushsetError): void {
  if (!error.remote && OWN_FAULTS.includes(error.code)) console.error('A Hushset session failed:', error)
}

/** Listens for clients, and calls `handler` with a session for each. The role is `sender` by default. */
export async function serve<R extends Role = 'sender'>(options: ServeOptions<R>, handler: Handler<R>): Promise<Server> {
  checkServeOptions(options, handler)
  const settings = { ...options, deadlineMs: options.deadlineMs ?? DEFAULT_DEADLINE_MS }
  const engine = await loadEngine(options.engine)
  const sockets = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false })
  const connections = new Set<Connection>()

  const mounted = await mount(options, (request, socket, head) => {
    sockets.handleUpgrade(request, socket, head, (client) => {
      const connection = new Connection(engine, nodeTransport(client), settings)
      connections.add(connection)
      void connection.closed.then(() => connections.delete(connection))
      void attend(connection, request, settings, handler)
    })
  })

  let closing: Promise<void> | undefined
  const close = (): Promise<void> => {
    options.signal?.removeEventListener('abort', close)
    for (const connection of connections) connection.fail(new HushsetError('ABORTED', 'The server was closed.'))
    closing ??= Promise.all([mounted.release(), ...[...connections].map(({ closed }) => closed)]).then(() => {})
    return closing
  }
  if (options.signal?.aborted) {
    await close()
    throw abortError(options.signal)
  }
  options.signal?.addEventListener('abort', close)
  return {
    get url() {
      return mounted.url()
    },
    close,
  }
}

/** Never rejects: one client's failure must not reach the process. */
async function attend<R extends Role>(
  connection: Connection,
  request: IncomingMessage,
  options: ServeOptions<R>,
  handler: Handler<R>,
): Promise<void> {
  try {
    const account = await admit(connection, request, options)
    const role = (options.role ?? 'sender') as R
    await lendSession(connection, { ...options, role, account }, (session) => handler(session, request))
  } catch (thrown) {
    const error = wrap(thrown, 'INTERNAL', "The server's handler or authorize threw. See this error's cause.")
    connection.fail(error)
    try {
      await (options.onError ?? logOwnFault)(error, request)
    } catch (failure) {
      console.error("Hushset's onError threw:", failure)
    }
  }
}

/** Exchanges opening frames, and gives the client's account. */
async function admit(
  connection: Connection,
  request: IncomingMessage,
  options: ServeOptions,
): Promise<string | undefined> {
  const { authorize, origins, deadlineMs } = options
  if (!isAllowedOrigin(request, origins)) {
    throw new HushsetError('UNAUTHORIZED', 'A page of another origin tried to connect. Add it to origins to allow it.')
  }
  return await connection.within(deadlineMs, async () => {
    if (!authorize) connection.post({ type: 'open', token: undefined })
    const { token } = await connection.expect('opened')
    if (!authorize) return undefined
    const account: unknown = await connection.guard(Promise.resolve(authorize(token, request)))
    if (typeof account !== 'string' || account === '') {
      throw new HushsetError('UNAUTHORIZED', 'authorize gave no account name, so the client was refused.')
    }
    connection.post({ type: 'open', token: undefined })
    return account
  })
}
