/** The body of an accepted client's request, which must not come too slowly. */

import type { IncomingMessage } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { SLOWEST_RATE } from '../directory/limits.js'
import { HushsetError } from '../errors.js'
import type { Scope } from '../scope.js'
import type { Seat } from './capacity.js'

export interface Upload {
  request: IncomingMessage
  seat: Seat
  scope: Scope
  handshakeMs: number
}

/** `bytes` is its Content-Length, which the caller has checked. */
export async function readBody({ request, scope, handshakeMs }: Upload, bytes: number): Promise<Uint8Array> {
  const stop = scope.failAfter(
    handshakeMs + bytes / SLOWEST_RATE,
    new HushsetError('TIMEOUT', 'The query arrived too slowly.'),
  )
  try {
    return await buffer(request)
  } catch (cause) {
    throw new HushsetError('DISCONNECTED', 'The client left before its query had arrived.', { cause })
  } finally {
    stop()
  }
}
