/** Checks the options of `serve`, and fills in their defaults. */

import { secretsOf } from '../directory/local.js'
import { machineMemory } from '../engine/machine.js'
import { invalid } from '../errors.js'
import {
  aDuration,
  aFunction,
  aString,
  checkOptions,
  DEFAULT_HANDSHAKE_MS,
  DEFAULT_TIMEOUT_MS,
  isObject,
  type Rule,
  rule,
  SESSION_RULES,
  wholeNumber,
} from '../options.js'
import { parseOrigin } from './origins.js'
import type { Grace, ServeOptions } from './types.js'

export const aDirectory: Rule = rule(
  'what buildDirectory or loadDirectory resolves to',
  (value) => secretsOf(value) !== undefined,
)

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
  directory: aDirectory,
  quota: rule(
    '{ items, seconds }, or false',
    (value) => value === false || (isObject(value) && value.items !== undefined && value.seconds !== undefined),
  ),
  store: rule('a redis:// or rediss:// URL, or a client of ioredis or redis', (value) =>
    typeof value === 'string'
      ? /^rediss?:\/\//.test(value) && URL.canParse(value)
      : isObject(value) && typeof value.multi === 'function',
  ),
  trustedProxies: (value: unknown) =>
    Array.isArray(value) || !wholeNumber(0)(value) ? undefined : 'a list of addresses, or how many proxies there are',
  maxSessions: wholeNumber(1),
  maxSessionsPerAccount: wholeNumber(1),
  maxMemory: rule('a number of bytes, 8 MiB or more', (bytes) => typeof bytes === 'number' && bytes >= 8 << 20),
  handshakeMs: aDuration,
  onError: aFunction,
  onEvent: aFunction,
}

const QUOTA_RULES = {
  items: wholeNumber(1),
  searches: wholeNumber(1),
  seconds: wholeNumber(1, 366 * 86_400),
  name: aString,
}

type Defaulted = 'timeoutMs' | 'deadlineMs' | 'handshakeMs' | 'maxSessions' | 'maxSessionsPerAccount' | 'maxMemory'

export type Settings = ServeOptions & Record<Defaulted, number>

export function settle(options: ServeOptions, handler: unknown): Settings {
  checkOptions(options, RULES, 'serve')
  if (options.quota) checkOptions(options.quota, QUOTA_RULES, 'quota')
  if (handler === undefined ? !options.directory : typeof handler !== 'function') {
    throw invalid('serve needs a directory, or a handler such as (session) => session.intersect(items).')
  }
  if (options.store && !(options.quota ?? options.directory))
    throw invalid('store is where quotas are counted, so give a quota too.')
  if (options.server) {
    if (options.path === undefined) throw invalid("With server, give the path to take over, such as '/match'.")
    const clash = (['port', 'host', 'tls'] as const).find((name) => options[name] !== undefined)
    if (clash) throw invalid(`${clash} does not apply with server. Set it on that server.`)
  }
  const {
    timeoutMs = DEFAULT_TIMEOUT_MS,
    deadlineMs = 10 * 60_000,
    handshakeMs = DEFAULT_HANDSHAKE_MS,
    maxSessions = 1024,
    maxSessionsPerAccount = 256,
    maxMemory = machineMemory() / 2,
  } = options
  return { ...options, timeoutMs, deadlineMs, handshakeMs, maxSessions, maxSessionsPerAccount, maxMemory }
}

export function graceOf(options: Grace, byDefault: number, caller: string): number {
  checkOptions(
    options,
    { graceMs: (ms) => (ms === 0 ? undefined : aDuration(ms)?.replace('from 1', 'from 0')) },
    caller,
  )
  return options.graceMs ?? byDefault
}
