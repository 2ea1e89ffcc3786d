/** Which pages may connect. Browsers let any page open a WebSocket, so the server must check. */

import type { IncomingMessage } from 'node:http'

/** The origin that `text` spells, if it spells one and nothing more. */
export function parseOrigin(text: unknown): URL | undefined {
  if (typeof text !== 'string' || !URL.canParse(text)) return undefined
  const url = new URL(text)
  return url.host !== '' && /^\/?$/.test(url.pathname + url.search + url.hash + url.username) ? url : undefined
}

export function isAllowedOrigin(request: IncomingMessage, origins: readonly string[] | '*' | undefined): boolean {
  const { origin, host } = request.headers
  // Only browsers send the header, and only they can be trusted to send it truthfully.
  if (origin === undefined || origins === '*') return true
  const page = parseOrigin(origin)
  if (!page) return false
  // Behind a proxy that ends TLS we cannot tell our own scheme, so the page's stands in for it.
  const allowed = origins ?? [`${page.protocol}//${host}`]
  return allowed.map(parseOrigin).some((url) => url?.protocol === page.protocol && url.host === page.host)
}
