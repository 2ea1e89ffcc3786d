/** What the server's plain HTTP routes share: tokens, CORS, and errors as answers. */

import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import type { ErrorCode, HushsetError } from '../errors.js'
import { isAllowedOrigin } from './origins.js'
import type { ServeOptions } from './types.js'

export interface Answer {
  status?: number
  body?: string | Uint8Array
  headers?: OutgoingHttpHeaders
}

const STATUSES: Partial<Record<ErrorCode, number>> = {
  PEER_MISBEHAVED: 400,
  UNAUTHORIZED: 403,
  MISMATCH: 404,
  UNSUPPORTED: 404,
  DISCONNECTED: 404,
  TIMEOUT: 408,
  LIMIT_EXCEEDED: 413,
  RATE_LIMITED: 429,
}

export function json(status: number, value: object, headers?: OutgoingHttpHeaders): Answer {
  return { status, body: JSON.stringify(value), headers: { 'content-type': 'application/json', ...headers } }
}

/** Only the code goes to the client, since a message could say something of the server. */
export function refusal({ code, retryAfterMs }: HushsetError): Answer {
  const status = STATUSES[code]
  if (!status) return json(500, { code: 'ABORTED' })
  return json(
    status,
    { code, retryAfterMs },
    retryAfterMs ? { 'retry-after': String(Math.ceil(retryAfterMs / 1000)) } : {},
  )
}

/** Gives the bearer token, and removes it from the request, which hooks may log. */
export function takeToken(request: IncomingMessage): string | undefined {
  const token = request.headers.authorization?.match(/^Bearer(?: +(.*))?$/i)
  if (!token) return undefined
  delete request.headers.authorization
  for (const [index, name] of request.rawHeaders.entries()) {
    if (index % 2 === 0 && name.toLowerCase() === 'authorization') request.rawHeaders[index + 1] = ''
  }
  try {
    return decodeURIComponent(token[1] ?? '')
  } catch {
    return token[1]
  }
}

const unfinished = new WeakMap<Socket, Set<() => void>>()

/** Resolves once an answer is sent or cannot be. One that is queued behind another is never told that its socket has closed. */
export function whenOver(response: ServerResponse): Promise<void> {
  const { socket } = response.req
  const waiting = unfinished.get(socket) ?? new Set()
  if (!unfinished.has(socket)) {
    unfinished.set(socket, waiting)
    socket.once('close', () => {
      for (const end of waiting) end()
    })
  }
  return new Promise((resolve) => {
    const end = (): void => {
      waiting.delete(end)
      resolve()
    }
    waiting.add(end)
    response.once('close', end)
    if (socket.destroyed) end()
  })
}

function corsHeaders(request: IncomingMessage, origins: ServeOptions['origins']): OutgoingHttpHeaders {
  if (origins === '*') return { 'access-control-allow-origin': '*' }
  const { origin } = request.headers
  // Without Vary, a cache would give one page's answer to another.
  const vary = origins && { vary: 'Origin' }
  return origins && origin && isAllowedOrigin(request, origins)
    ? { ...vary, 'access-control-allow-origin': origin }
    : { ...vary }
}

export const PREFLIGHT: Answer = {
  status: 204,
  headers: {
    'access-control-allow-methods': 'GET, POST',
    'access-control-allow-headers': 'authorization, content-type',
    'access-control-max-age': '7200',
  },
}

export function send(
  response: ServerResponse,
  { status = 200, body, headers }: Answer,
  origins: ServeOptions['origins'],
): void {
  const { req: request } = response
  const content = body !== undefined && {
    'content-type': 'application/octet-stream',
    'content-length': Buffer.byteLength(body),
  }
  response.writeHead(status, {
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...corsHeaders(request, origins),
    ...content,
    ...headers,
  })
  response.end(body)
}
