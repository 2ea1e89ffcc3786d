/** A transport over a WebSocket: a browser's, or one from `ws`. */

import { HushsetError, invalid } from '../errors.js'
import { type Transport, withinGrace } from './types.js'

/** What the two kinds of WebSocket have in common. */
export interface Socket {
  readonly readyState: number
  readonly bufferedAmount: number
  send(bytes: Uint8Array): void
  close(): void
  terminate?(): void
  addEventListener(type: 'open' | 'close' | 'error' | 'message', listener: (event: SocketEvent) => void): void
}

interface SocketEvent {
  data?: ArrayBuffer | Uint8Array | string
  error?: { code?: string; message?: string }
}

const [CONNECTING, OPEN, CLOSED] = [0, 1, 3]

export function socketTransport(socket: Socket): Transport {
  /** Written before the socket opened. It is `undefined` from then on. */
  let early: Uint8Array[] | undefined = socket.readyState === CONNECTING ? [] : undefined
  const closed = new Promise((resolve) => socket.addEventListener('close', resolve))
  socket.addEventListener('open', () => {
    for (const bytes of early ?? []) socket.send(bytes)
    early = undefined
  })
  return {
    listen(listener) {
      socket.addEventListener('message', ({ data = '' }) => {
        // The protocol has no text messages. The core refuses them as it does any other garbage.
        const bytes = typeof data === 'string' ? new TextEncoder().encode(data) : data
        listener.onBytes(ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes), false)
      })
      socket.addEventListener('error', ({ error }) => listener.onEnd(explain(error, early !== undefined)))
      socket.addEventListener('close', () => listener.onEnd())
    },
    write(bytes) {
      if (early) early.push(bytes)
      else if (socket.readyState === OPEN) socket.send(bytes)
    },
    backlog: () => socket.bufferedAmount,
    async close() {
      if (socket.readyState === CLOSED) return
      socket.close()
      await withinGrace(closed)
      socket.terminate?.()
    },
  }
}

/** By the platform's own WebSocket. */
export function dial(url: string): Transport {
  const socket = new WebSocket(url)
  socket.binaryType = 'arraybuffer'
  return socketTransport(socket as unknown as Socket)
}

function explain(cause: SocketEvent['error'], wasConnecting: boolean): HushsetError | undefined {
  if (wasConnecting) {
    const detail = cause?.code ?? cause?.message
    const message = `Could not open a WebSocket${detail ? ` (${detail})` : ''}. Check the URL, and that a Hushset server answers there.`
    return new HushsetError('DISCONNECTED', message, { cause })
  }
  if (!cause?.code?.startsWith('WS_ERR_')) return undefined
  const message = 'The peer sent an invalid or oversized WebSocket message. Check that it runs Hushset.'
  return new HushsetError('PEER_MISBEHAVED', message, { cause })
}

/** The http(s) address for a ws(s), http(s) or relative URL. Errors omit it, as it may hold secrets. */
export function webUrl(url: string | URL): URL {
  const base = (globalThis as { document?: Document }).document?.baseURI ?? globalThis.location?.href
  let parsed: URL | undefined
  try {
    if (typeof url === 'string' || url instanceof URL) parsed = new URL(url, base)
  } catch {
    // Reported below.
  }
  if (!parsed || !/^(ws|http)s?:$/.test(parsed.protocol)) {
    throw invalid('The URL must start with ws://, wss://, http:// or https://, or in a page be relative.')
  }
  parsed.hash = ''
  return new URL(parsed.href.replace(/^ws/, 'http'))
}

export function socketUrl(url: string | URL): string {
  return webUrl(url).href.replace(/^http/, 'ws')
}
