/** Runs one session for each WebSocket client. */

import type { IncomingMessage } from 'node:http'
import { WebSocketServer } from 'ws'
import type { Engine } from '../engine/types.js'
import { HushsetError, wrap } from '../errors.js'
import { Connection } from '../session/connection.js'
import { lendSession } from '../session/session.js'
import { nodeTransport, SOCKET_OPTIONS } from '../transport/node-socket.js'
import type { Role } from '../types.js'
import type { Seat } from './capacity.js'
import { Gatekeeper } from './gate.js'
import type { Upgrade } from './mount.js'
import type { Ledger } from './quota.js'
import type { Handler } from './types.js'
import { type House, Visit } from './visit.js'

export function sessionDoor(
  house: House,
  engine: Engine,
  ledger: Ledger | undefined,
  handler: Handler<Role> | undefined,
): Upgrade {
  const { settings, capacity, guests } = house
  const sockets = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false })
  const gatekeeper = new Gatekeeper(house, ledger)

  /** Exchanges opening frames. A server that checks tokens sends its own only to a client that it accepts. */
  async function admit(connection: Connection, visit: Visit, seat: Seat): Promise<void> {
    if (!settings.authorize) connection.post({ type: 'open', token: undefined })
    const { token } = await connection.expect('opened')
    if (!settings.authorize) return
    await connection.guard(visit.authorize(token, seat))
    connection.post({ type: 'open', token: undefined })
  }

  /** Gives the error that ended the session, if any. It never rejects: one client's failure must not reach the process. */
  async function attend(
    connection: Connection,
    visit: Visit,
    request: IncomingMessage,
  ): Promise<HushsetError | undefined> {
    try {
      visit.checkWelcome()
      if (!handler) throw new HushsetError('UNSUPPORTED', 'This server has only a directory. Use openDirectory.')
      const seat = capacity.enter(visit.client)
      void connection.released.then(seat.leave)
      await connection.within(settings.handshakeMs, () => admit(connection, visit, seat), 'handshakeMs')
      const loan = {
        ...settings,
        role: settings.role ?? 'sender',
        account: visit.account,
        openGate: () => gatekeeper.open(visit, seat),
      }
      await lendSession(connection, loan, (session) => handler(session, request))
      return undefined
    } catch (thrown) {
      const error = wrap(thrown, 'INTERNAL', "The server's handler or authorize threw. See this error's cause.")
      connection.fail(error)
      visit.complain(error, handler !== undefined && error.code === 'UNSUPPORTED')
      return error
    }
  }

  return (request, socket, head) => {
    const visit = new Visit(house, request)
    sockets.handleUpgrade(request, socket, head, async (client) => {
      const connection = new Connection(engine, nodeTransport(client), settings)
      const traffic = (): number => request.socket.bytesRead + request.socket.bytesWritten
      const guest = { ended: connection.closed, cancel: (error: HushsetError) => connection.fail(error), traffic }
      guests.add(guest)
      void connection.closed.then(() => guests.delete(guest))
      const error = await attend(connection, visit, request)
      visit.tell({ type: 'session', bytes: traffic() }, error)
    })
  }
}
