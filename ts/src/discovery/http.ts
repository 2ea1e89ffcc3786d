/** Requests to a directory's server: bounded in size and silence, tried again when that may help, and typed when they fail. */

import { SLOWEST_RATE } from '../directory/limits.js'
import { joinBytes } from '../engine/fields.js'
import { type ErrorCode, HushsetError, ignore, invalid } from '../errors.js'
import { parseJson } from '../json.js'
import { DEFAULT_TIMEOUT_MS, LONGEST_TIMER_MS } from '../options.js'
import type { Scope } from '../scope.js'
import { fetchToken } from '../token.js'
import type { DirectoryOptions } from './types.js'

/** Proxies refuse longer header lines by default. */
const MAX_TOKEN_HEADER = 8000
const MAX_REFUSAL_BYTES = 4096
/** The pauses before each new attempt. They outlast a proxy's move to another replica. */
const PAUSES_MS = [100, 300, 900]

export interface Call {
  scope: Scope
  /** Told of the bodies' bytes as they pass. */
  count(sent: number, received: number): void
}

export interface Wanted {
  url: URL
  /** A longer answer is refused. */
  most: number
  /** Whether the token goes along. Published files are fetched without it. */
  isPrivate: boolean
  body?: Uint8Array<ArrayBuffer>
  type?: string
  cache?: RequestCache
}

/** The server no longer has what the manifest in hand names. A newer manifest may cure it. */
export class Stale extends HushsetError {}

/** Nothing answered, or a proxy found no server. */
class Unreachable extends HushsetError {}

/** Only the server's code is used. Its words could put anything in a page or a log. */
const REFUSALS: Partial<Record<ErrorCode, string>> = {
  UNAUTHORIZED: "The server refused this client. Check the token and the server's origins.",
  RATE_LIMITED:
    "The server is busy, or the contacts exceed what is left of this client's quota. Send fewer, or try again after retryAfterMs.",
  LIMIT_EXCEEDED: "The query is outside the server's limits. Send fewer contacts at once.",
  MISMATCH: 'The server has no directory under the publicKey that was asked for. Check the pinned key.',
  UNSUPPORTED: 'The server has no directory. Check the URL, and that serve was given one.',
  PEER_MISBEHAVED: 'The server received damaged bytes. Try again.',
  TIMEOUT: 'The server stopped waiting for the query. Try again.',
  ABORTED: 'The server stopped because of a fault on its side.',
}

/** What a proxy's own answers mean. */
const STATUSES: Partial<Record<number, ErrorCode>> = {
  401: 'UNAUTHORIZED',
  403: 'UNAUTHORIZED',
  413: 'LIMIT_EXCEEDED',
  429: 'RATE_LIMITED',
}

function refusal({ status, headers }: Response, body: Uint8Array): HushsetError {
  const stated = parseJson(body)
  const code = Object.hasOwn(REFUSALS, stated.code as string) ? (stated.code as ErrorCode) : STATUSES[status]
  const waits = [stated.retryAfterMs, 1000 * Number(headers.get('retry-after')), 1000]
  const retryAfterMs =
    code === 'RATE_LIMITED' ? waits.find((ms): ms is number => Number.isFinite(ms) && (ms as number) > 0) : undefined
  const Kind = status === 404 && code !== 'UNSUPPORTED' ? Stale : !code && status >= 500 ? Unreachable : HushsetError
  if (code) return new Kind(code, REFUSALS[code] as string, { remote: true, retryAfterMs })
  return new Kind(
    'DISCONNECTED',
    `The address answered with status ${status}. Check that a Hushset server with a directory is there.`,
  )
}

/** Gives the bytes up to a little past `most`, so that the caller can tell when there were more. */
async function readBody(response: Response, most: number, onBytes: (length: number) => void): Promise<Uint8Array> {
  const [reader, chunks] = [response.body?.getReader(), [] as Uint8Array[]]
  for (let length = 0; reader && length <= most; ) {
    const { done, value } = await reader.read()
    if (done) break
    chunks.push(value)
    length += value.length
    onBytes(value.length)
  }
  reader?.cancel().catch(ignore)
  return joinBytes(chunks)
}

async function authorization(options: DirectoryOptions, { signal }: Scope): Promise<Record<string, string>> {
  const token = await fetchToken({ token: options.token, signal })
  if (token === undefined) return {}
  if (/\p{Surrogate}/u.test(token)) throw invalid('The token has a lone surrogate, so it is not text.')
  const header = `Bearer ${token.replace(/[^!-$&-~]/gu, encodeURIComponent)}`
  if (header.length > MAX_TOKEN_HEADER)
    throw new HushsetError('LIMIT_EXCEEDED', `A token for a directory is at most ${MAX_TOKEN_HEADER} bytes.`)
  return { authorization: header }
}

async function attempt(wanted: Wanted, options: DirectoryOptions, { scope, count }: Call): Promise<Uint8Array> {
  const { url, most, body, type, cache = 'default' } = wanted
  const { timeoutMs = DEFAULT_TIMEOUT_MS, fetch: send = fetch } = options
  const headers = wanted.isPrivate ? await authorization(options, scope) : {}
  let timer: ReturnType<typeof setTimeout> | undefined
  const heard = (length: number, graceMs = 0): void => {
    count(0, length)
    clearTimeout(timer)
    const message = `The server was silent for ${timeoutMs} ms. Try again, or raise timeoutMs.`
    if (Number.isFinite(timeoutMs))
      timer = setTimeout(
        () => scope.fail(new HushsetError('TIMEOUT', message)),
        Math.min(timeoutMs + graceMs, LONGEST_TIMER_MS),
      )
  }
  let [response, bytes]: [Response?, Uint8Array?] = []
  try {
    // Nothing can be heard while a body goes up.
    heard(0, (body?.length ?? 0) / SLOWEST_RATE)
    count(body?.length ?? 0, 0)
    const post = body && { method: 'POST', body, headers: { ...headers, 'content-type': 'application/octet-stream' } }
    response = await send(url.href, { headers, cache, signal: scope.signal, ...post })
    bytes = await readBody(response, response.ok ? most : MAX_REFUSAL_BYTES, heard)
  } catch (cause) {
    throw new Unreachable(
      'DISCONNECTED',
      "Could not reach the directory. Check the URL and, from a page, the server's origins.",
      { cause },
    )
  } finally {
    clearTimeout(timer)
  }
  if (!response.ok) throw refusal(response, bytes)
  if (type && !response.headers.get('content-type')?.startsWith(type)) {
    throw new HushsetError('DISCONNECTED', 'The address answered with something other than a directory. Check the URL.')
  }
  if (bytes.length > most)
    throw new HushsetError('PEER_MISBEHAVED', 'The server sent more than was asked for. Check that it runs Hushset.')
  return bytes
}

/** Repeats `work` while it fails with an error of this kind, a few times at most. */
export async function retrying<T>(
  kind: typeof HushsetError,
  scope: Scope,
  work: (isRepeat: boolean) => Promise<T>,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    scope.check()
    try {
      return await work(failures > 0)
    } catch (error) {
      scope.check()
      if (!(error instanceof kind) || failures === PAUSES_MS.length) throw error
      await new Promise((resolve) => setTimeout(resolve, PAUSES_MS[failures]))
    }
  }
}

export function request(wanted: Wanted, options: DirectoryOptions, call: Call): Promise<Uint8Array> {
  return retrying(Unreachable, call.scope, () => attempt(wanted, options, call))
}

/** The address of a route under `base`, whose query is kept. */
export function routeUrl(base: URL, route: string): URL {
  const url = new URL(base)
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${route}`
  return url
}
