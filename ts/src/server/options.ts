/** The options of `serve`, and their checks. */

import type { Server as HttpServer, IncomingMessage } from 'node:http'
import type { Server as HttpsServer, ServerOptions as TlsOptions } from 'node:https'
import { type HushsetError, invalid } from '../errors.js'
import { aFunction, aString, checkOptions, isObject, rule, SESSION_RULES, wholeNumber } from '../options.js'
import type { Role, Session, SessionOptions } from '../types.js'
import { parseOrigin } from './origins.js'

export interface ServeOptions<R extends Role = Role> extends SessionOptions<R> {
  /** 0, the default, takes any free port. */
  port?: number | undefined
  /** Loopback by default. */
  host?: string | undefined
  /** As for `https.createServer`: at least `key` and `cert`. */
  tls?: TlsOptions | undefined
  /** An existing server to share, in place of `port`, `host` and `tls`. It needs a `path`. */
  server?: HttpServer | HttpsServer | undefined
  path?: string | undefined
  /** The pages that may connect, such as `https://app.example.com`, or `'*'`. The same origin by default. */
  origins?: readonly string[] | '*' | undefined
  /** Returns an account name to accept the client, or nothing to refuse it. */
  authorize?: ((token: string | undefined, request: IncomingMessage) => Account | Promise<Account>) | undefined
  /** Told of each session that fails. By default, those that are the server's own fault are logged. */
  onError?: ((error: HushsetError, request: IncomingMessage) => void) | undefined
}

type Account = string | null | undefined

/** Runs one client's session, which closes when this settles. */
export type Handler<R extends Role = 'sender'> = (session: Session<R>, request: IncomingMessage) => unknown

export interface Server {
  /** The address to `connect` to. */
  readonly url: string
  /** Refuses new clients, and cancels the sessions in progress. */
  close(): Promise<void>
}

const RULES = {
  ...SESSION_RULES,
  port: wholeNumber(0, 65_535),
  host: rule('a host name or address', (value) => typeof value === 'string' && value !== ''),
  tls: rule('an object with key and cert', isObject),
  server: rule(
    'a server from node:http or node:https',
    (value) => isObject(value) && typeof value.listeners === 'function',
  ),
  path: (value: unknown) =>
    aString(value) ?? (/^\/[^?#\s]*$/.test(value as string) ? undefined : "a path such as '/match'"),
  origins: rule(
    "'*', or a list of origins such as 'https://app.example.com'",
    (value) => value === '*' || (Array.isArray(value) && value.every((origin) => parseOrigin(origin) !== undefined)),
  ),
  authorize: aFunction,
  onError: aFunction,
}

export function checkServeOptions(options: ServeOptions, handler: unknown): void {
  checkOptions(options, RULES, 'serve')
  if (typeof handler !== 'function')
    throw invalid('serve needs a handler, such as (session) => session.intersect(items).')
  if (!options.server) return
  if (options.path === undefined) throw invalid("With server, give the path to take over, such as '/match'.")
  const clash = (['port', 'host', 'tls'] as const).find((name) => options[name] !== undefined)
  if (clash) throw invalid(`${clash} does not apply with server. Set it on that server.`)
}
