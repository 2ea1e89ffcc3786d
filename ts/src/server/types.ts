/** The public types of `serve`. */

import type { Server as HttpServer, IncomingMessage } from 'node:http'
import type { Server as HttpsServer, ServerOptions as TlsOptions } from 'node:https'
import type { Directory } from '../directory/types.js'
import type { ErrorCode, HushsetError } from '../errors.js'
import type { Role, Session, SessionOptions } from '../types.js'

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
  /** For clients of `openDirectory`. */
  directory?: Directory | undefined
  /** For each account or, without `authorize`, each address. By default a directory allows 20,000 items a day, and sessions have no quota. */
  quota?: Quota | false | undefined
  /** Where quotas are counted, so that replicas share them: a `redis://` or `rediss://` URL, or a connected client of `ioredis` or `redis`. */
  store?: string | RedisClient | undefined
  /** The proxies whose `X-Forwarded-For` is believed: addresses, ranges such as `10.0.0.0/8`, or `'loopback'`; or else how many there are. */
  trustedProxies?: readonly string[] | number | undefined
  /** The most sessions and directory requests at once. 1,024 by default. */
  maxSessions?: number | undefined
  /** The same for one account or address. 256 by default. */
  maxSessionsPerAccount?: number | undefined
  /** About how many bytes they may use in all. Half of the machine's or the container's memory by default. */
  maxMemory?: number | undefined
  /** How long a client may take to be accepted, `authorize` included. 10 seconds by default. */
  handshakeMs?: number | undefined
  /** Told of each failure. By default, those that are the server's own fault are logged. */
  onError?: ((error: HushsetError, request: IncomingMessage) => void) | undefined
  /** Told of everything that the server finishes, for logs and metrics. */
  onEvent?: ((event: ServerEvent) => void) | undefined
}

type Account = string | null | undefined

/** Only Hushset's use of a client is named, so that its types need neither package. */
export interface RedisClient {
  multi(...args: never[]): unknown
}

export interface Quota {
  /** How many items a client may have evaluated in each window. */
  items: number
  /** How many searches of an `fhe` directory. By default a hundredth of `items`, and at least 20. */
  searches?: number | undefined
  /** The window's length. It starts with the client's first use. */
  seconds: number
  /** Servers that share a store and a name share their counts. */
  name?: string | undefined
}

/** It never holds an item, a token or a URL. */
export interface ServerEvent {
  /** A `session` has any number of `operation`s. The rest are a directory's requests. */
  type: 'session' | 'operation' | 'manifest' | 'file' | 'query' | 'search'
  /** Absent if it succeeded. */
  code?: ErrorCode
  account?: string
  address: string
  ms: number
  /** The method of an `operation`. */
  operation?: string
  /** How many items the client brought to an `operation` or `query`. */
  items?: number
  /** What a `session` carried both ways, or the length of a request's answer. */
  bytes?: number
}

/** Runs one client's session, which closes when this settles. */
export type Handler<R extends Role = 'sender'> = (session: Session<R>, request: IncomingMessage) => unknown

export interface Load {
  /** Open sessions and directory requests. */
  sessions: number
  /** Those of them that wait for memory. */
  waiting: number
  /** The bytes that are set aside for the others. */
  memory: number
}

export interface Grace {
  graceMs?: number | undefined
}

export interface Server {
  /** The address for `connect` and `openDirectory`. */
  readonly url: string
  readonly load: Load
  /** Serves this directory from now on. One under another key stays in use for `graceMs`, 10 minutes by default. */
  setDirectory(directory: Directory, options?: Grace): void
  /** Refuses new clients, and lets work in progress go on for `graceMs`, 30 seconds by default. It then cancels the rest. */
  close(options?: Grace): Promise<void>
}
