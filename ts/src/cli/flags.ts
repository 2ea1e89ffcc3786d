/** Every flag: its help, and how its value is read. A command lists those that apply to it. */

import { type Command, InvalidArgumentError, Option } from 'commander'
import Papa from 'papaparse'
import { MAX_PUBLISHED_BYTES } from '../directory/limits.js'
import { MODES } from '../directory/manifest.js'
import { invalid } from '../errors.js'
import { FORMATS } from '../files/format.js'
import type { Format } from '../files/types.js'
import { MAX_THREADS, MAX_VALUE_COLUMNS } from '../options.js'
import type { Role } from '../types.js'
import { flagOf } from './exit.js'
import { MAX_SCALE } from './input/amounts.js'
import { MAX_BUCKETS } from './link/note.js'

export interface Flags {
  key?: string[]
  theirKey?: string[]
  value?: string[]
  normalize?: string[]
  region?: string
  format?: Format
  delimiter?: string
  encoding?: string
  sheet?: string
  header?: boolean
  headerLine?: number
  decimal?: 'point' | 'comma'

  out?: string
  universe?: string
  json?: true
  raw?: true
  quiet?: true

  listen?: string
  connect?: string
  role?: Role
  tlsCert?: string
  tlsKey?: string
  tlsCa?: string
  tokenFile?: string
  insecure?: true
  waitMs?: number
  timeoutMs?: number
  deadlineMs?: number
  engine?: 'auto' | 'native' | 'wasm'
  threads?: number

  reveal?: string
  protocol?: string
  security?: 'semi-honest' | 'malicious'
  link?: 'fast' | 'slow'
  padTo?: number
  padLengthTo?: number
  maxPeerSize?: number
  minPeerSize?: number
  buckets?: number
  atLeast?: number
  thenIntersect?: true
  hideSize?: true
  columns?: number
  scale?: number
  epsilon?: number
  clamp?: string

  keyFile?: string
  mode?: 'download' | 'fhe'
  contactsPerQuery?: number
  add?: string
  remove?: string
  compact?: true
  publicKey?: string
  cdnUrl?: string
  maxDownloadBytes?: number
  quota?: string
  store?: string
  origins?: string[]
  trustedProxies?: string[]
}

export type FlagName = keyof Flags

function whole(least: number, most = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`)
  }
}

/** As a row of CSV, so that a name with a comma can be quoted. */
function list(text: string): string[] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: ',' })
  const names = data.flat().map((name) => name.trim())
  if (errors.length === 0 && names.length > 0 && !names.includes('')) return names
  throw new InvalidArgumentError('It must be a list with commas between, and no entry empty.')
}

type Definition = [value: string, help: string, parse?: ((text: string) => unknown) | string[]]

const DEFINITIONS: Record<FlagName, Definition> = {
  key: ['<columns>', 'the column or columns to match on, as in first,last', list],
  theirKey: ['<columns>', "with two files: the second file's, if their names differ", list],
  value: ['<columns>', "the sender's column or columns of values", list],
  normalize: ['<how>', 'none, text (the default), email or phone; or one for each key column', list],
  region: ['<country>', 'the country of phone numbers that have no country code, as in GB'],
  format: ['<name>', 'the format, if it is mistaken', FORMATS],
  delimiter: [
    '<character>',
    "the delimiter, if it is mistaken; 'tab' for a tab",
    (text) => (/^(?:tab|\\t)$/.test(text) ? '\t' : text),
  ],
  encoding: ['<name>', 'the encoding, if it is not UTF-8, UTF-16 or Windows-1252'],
  sheet: ['<name>', "the workbook's sheet"],
  header: ['', 'the first row is data, and columns are numbered from 1'],
  headerLine: ['<line>', "the header's line, if it is mistaken", whole(1)],
  decimal: ['<mark>', "the amounts' decimal mark, if they do not show it", ['point', 'comma']],

  out: ['<file>', 'write the result here, whole or not at all'],
  universe: ['<file>', 'also write the sorted ids of the union here'],
  json: ['', "print one object with the result's fields"],
  raw: ['', "leave the peer's text as it is, even what a spreadsheet would run"],
  quiet: ['', 'print only warnings and errors beside the result'],

  listen: ['<[host:]port>', 'wait here for the peer; the host is loopback by default'],
  connect: ['<url>', 'the address of the peer, as in wss://host:8443'],
  role: ['<role>', 'by default the party that connects is the receiver', ['receiver', 'sender']],
  tlsCert: ['<file>', 'with --listen: the certificate, in PEM'],
  tlsKey: ['<file>', 'with --listen: its private key, in PEM'],
  tlsCa: ['<file>', 'with --connect: trust only this certificate or authority'],
  tokenFile: ['<file>', 'the secret that both parties share; HUSHSET_TOKEN by default'],
  insecure: ['', 'allow a link beyond loopback with no TLS or no token'],
  waitMs: ['<ms>', 'how long to wait for the peer to start; 10 minutes for --connect', whole(1)],
  timeoutMs: ['<ms>', 'how long the peer may be silent; 30 seconds by default', whole(1)],
  deadlineMs: ['<ms>', 'how long the run may take', whole(1)],
  engine: ['<name>', 'what computes', ['auto', 'native', 'wasm']],
  threads: ['<count>', 'the most threads for curve work and fhe', whole(1, MAX_THREADS)],

  reveal: ['<who>', 'who learns the result: receiver (the default) or both; for sum also sender'],
  protocol: ['<name>', 'auto by default'],
  security: ['<level>', 'what the peer is trusted to do', ['semi-honest', 'malicious']],
  link: ['<speed>', 'whether to save time or bytes', ['fast', 'slow']],
  padTo: ['<count>', 'announce this many keys instead of the true number', whole(0)],
  padLengthTo: ['<bytes>', 'announce this length instead of that of the longest text to be sent', whole(0)],
  maxPeerSize: ['<count>', 'refuse a peer with more keys', whole(0)],
  minPeerSize: ['<count>', 'refuse a peer with fewer keys', whole(0)],
  buckets: [
    '<count>',
    'split the files into at least this many parts; by default as their size needs',
    whole(1, MAX_BUCKETS),
  ],
  atLeast: ['<count>', 'how many keys must be common', whole(0)],
  thenIntersect: ['', 'if they are, go on to give the matching rows'],
  hideSize: ['', 'nobody learns how many keys are common'],
  columns: ['<count>', 'insist on this many columns of amounts', whole(1, MAX_VALUE_COLUMNS)],
  scale: ['<places>', "insist on this many decimal places; by default the sender's", whole(0, MAX_SCALE)],
  epsilon: ['<number>', 'add noise for differential privacy; smaller is more private', Number],
  clamp: ['<least,most>', "with --epsilon: the range of one key's amount, as in 0,500.00"],

  keyFile: ['<file>', "the directory's secret key; build makes it if it is missing"],
  mode: ['<name>', 'how clients search it: in a copy that they download, or encrypted', [...MODES]],
  contactsPerQuery: ['<n>', 'with --mode fhe, how many keys a client usually brings; 1500 by default', whole(1)],
  add: ['<file>', 'rows to add or relabel'],
  remove: ['<file>', 'rows to remove'],
  compact: ['', 'leave no trace of what was removed; clients download it all again'],
  publicKey: ['<hex>', 'accept only a directory under this key'],
  cdnUrl: ['<url>', "a mirror of the server's published files"],
  maxDownloadBytes: ['<bytes>', 'refuse a larger directory', whole(0, MAX_PUBLISHED_BYTES)],
  quota: ['<items/seconds>', "what each address may look up: 20000/86400 by default, or 'none'"],
  store: ['<url>', 'a Redis in which replicas share their quotas'],
  origins: ['<origins>', "the pages that may connect, or '*'; none by default", list],
  trustedProxies: ['<addresses>', 'the proxies whose X-Forwarded-For is believed', list],
}

export const FILE_FLAGS: FlagName[] = [
  'key',
  'normalize',
  'region',
  'format',
  'delimiter',
  'encoding',
  'sheet',
  'header',
  'headerLine',
]
export const OUTPUT_FLAGS: FlagName[] = ['out', 'json', 'quiet']
export const LISTEN_FLAGS: FlagName[] = ['listen', 'tlsCert', 'tlsKey']
export const CONNECT_FLAGS: FlagName[] = ['connect', 'tlsCa']
export const LINK_FLAGS: FlagName[] = ['tokenFile', 'insecure', 'timeoutMs', 'deadlineMs']
export const ENGINE_FLAGS: FlagName[] = ['engine', 'threads']

function optionFor(name: FlagName): Option {
  const [value, help, parse = String] = DEFINITIONS[name]
  const option = new Option(`${name === 'header' ? '--no-header' : flagOf(name)} ${value}`.trim(), help)
  if (value === '') return option
  const read = Array.isArray(parse) ? (option.choices(parse).parseArg as (text: string) => unknown) : parse
  return option.argParser((text: string, earlier: unknown) => {
    if (text === '') throw new InvalidArgumentError('It is empty.')
    if (earlier === undefined) return read(text)
    if (Array.isArray(earlier)) return earlier.concat(read(text))
    throw new InvalidArgumentError('The flag is given twice.')
  })
}

/** Adds the flags under their headings, and the examples after them. */
export function withFlags(command: Command, groups: Record<string, FlagName[]>, examples: string[]): Command {
  for (const [heading, names] of Object.entries(groups)) {
    for (const name of names) command.addOption(optionFor(name).helpGroup(`${heading}:`))
  }
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  hushset ${example}`).join('\n')}`)
}

export function refuseFlags(flags: Flags, names: FlagName[], reason: string): void {
  const given = names.find((name) => flags[name] !== undefined)
  if (given) throw invalid(`${flagOf(given)} ${reason}`)
}

export function required<Name extends FlagName>(flags: Flags, name: Name): NonNullable<Flags[Name]> {
  const value = flags[name]
  if (value === undefined) throw invalid(`${flagOf(name)} is needed: ${DEFINITIONS[name][1]}.`)
  return value
}

export function pick<Name extends FlagName>(flags: Flags, names: Name[]): Pick<Flags, Name> {
  return Object.fromEntries(names.map((name) => [name, flags[name]])) as Pick<Flags, Name>
}
