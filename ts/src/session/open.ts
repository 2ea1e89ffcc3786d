/** The three ways to open a session, given what differs between a browser and Node. */

import type { Engine } from '../engine/types.js'
import { abortError, HushsetError, invalid } from '../errors.js'
import { checkOptions, SESSION_RULES } from '../options.js'
import { aToken, fetchToken } from '../token.js'
import { joinedTransports } from '../transport/memory.js'
import { socketUrl } from '../transport/socket.js'
import { streamTransport } from '../transport/streams.js'
import type { Transport } from '../transport/types.js'
import type { ByteStreams, ConnectOptions, Role, Session, SessionOptions } from '../types.js'
import { Connection } from './connection.js'
import { createSession } from './session.js'

export interface Platform {
  loadEngine(choice: SessionOptions['engine']): Promise<Engine>
  dial(url: string): Transport
}

export interface Openers {
  /** Opens a session over WebSocket. It resolves once the server has accepted this client. */
  connect<R extends Role = 'receiver'>(url: string | URL, options?: ConnectOptions<R>): Promise<Session<R>>
  /** Opens a session over any pair of web byte streams, which it closes when it ends. */
  openSession<R extends Role>(streams: ByteStreams, options: SessionOptions<R> & { role: R }): Promise<Session<R>>
  /** Opens two sessions, joined in memory. */
  pair(options?: Omit<SessionOptions, 'role'>): Promise<[Session<'receiver'>, Session<'sender'>]>
}

function start<R extends Role>(connection: Connection, role: R, options: SessionOptions, token?: string): Session<R> {
  connection.post({ type: 'open', token })
  connection.abortOn(options.signal)
  return createSession(connection, role, options)
}

export function openers(platform: Platform): Openers {
  async function loadEngine(options: SessionOptions): Promise<Engine> {
    const engine = await platform.loadEngine(options.engine)
    if (options.signal?.aborted) throw abortError(options.signal)
    return engine
  }

  function dial(address: string): Transport {
    try {
      return platform.dial(address)
    } catch (cause) {
      const message = 'Could not open a WebSocket. A page served over https needs a wss:// address.'
      throw new HushsetError('DISCONNECTED', message, { cause })
    }
  }

  return {
    async connect<R extends Role>(url: string | URL, options: ConnectOptions<R> = {}): Promise<Session<R>> {
      checkOptions(options, { ...SESSION_RULES, token: aToken }, 'connect')
      const address = socketUrl(url)
      const engine = await loadEngine(options)
      const token = await fetchToken(options)
      const connection = new Connection(engine, dial(address), options)
      const session = start(connection, (options.role ?? 'receiver') as R, options, token)
      await connection.within(options.deadlineMs, () => connection.expect('opened'))
      return session
    },

    async openSession(streams, options) {
      checkOptions(options ?? {}, SESSION_RULES, 'openSession')
      if (!options?.role) throw invalid("openSession needs a role: 'receiver' on one side and 'sender' on the other.")
      return start(new Connection(await loadEngine(options), streamTransport(streams), options), options.role, options)
    },

    async pair(options = {}) {
      const { role: _, ...rules } = SESSION_RULES
      checkOptions(options, rules, 'pair')
      const engine = await loadEngine(options)
      const [first, second] = joinedTransports()
      const [receiver, sender] = [new Connection(engine, first, options), new Connection(engine, second, options)]
      return [start(receiver, 'receiver', options), start(sender, 'sender', options)]
    },
  }
}
