/** The flags that say where the peer is, and who may be it. */

import { createHash, timingSafeEqual } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createSecureContext } from 'node:tls'
import ipaddr from 'ipaddr.js'
import { invalid } from '../../errors.js'
import { socketUrl } from '../../transport/socket.js'
import { flagOf, reasonOf } from '../exit.js'
import { CONNECT_FLAGS, type Flags, LISTEN_FLAGS, refuseFlags, required } from '../flags.js'

export interface Door {
  host: string
  port: number
  tls: { cert: string; key: string } | undefined
  token: string | undefined
}

export interface Target {
  url: string
  ca: string | undefined
  token: string | undefined
}

export function readNamed(flags: Flags, name: 'tokenFile' | 'tlsCert' | 'tlsKey' | 'tlsCa' | 'keyFile'): string {
  const path = required(flags, name)
  try {
    const bytes = readFileSync(path)
    // PowerShell's `>` writes UTF-16.
    return bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8').trim()
  } catch (error) {
    throw invalid(`Could not read ${path}, the ${flagOf(name)}: ${reasonOf(error)}.`)
  }
}

/** There is no flag for the token itself, since other users of a machine can read a command's arguments. */
function tokenOf(flags: Flags): string | undefined {
  const token = flags.tokenFile === undefined ? process.env.HUSHSET_TOKEN?.trim() : readNamed(flags, 'tokenFile')
  if (token === '') throw invalid(`${flags.tokenFile ?? 'HUSHSET_TOKEN'} is empty. Put a long random secret in it.`)
  return token
}

export function isToken(expected: string | undefined, given: string | undefined): boolean {
  const digest = (token: string): Buffer => createHash('sha256').update(token).digest()
  return expected === undefined || timingSafeEqual(digest(expected), digest(given ?? ''))
}

function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[(.*)\]$/, '$1')
  return bare === 'localhost' || (ipaddr.isValid(bare) && ipaddr.process(bare).range() === 'loopback')
}

export function doorOf(flags: Flags): Door {
  refuseFlags(flags, CONNECT_FLAGS, 'does not go with --listen.')
  const [, bracketed, named, port] = required(flags, 'listen').match(/^(?:\[(.+)\]:|([^:]+):)?(\d{1,5})$/) ?? []
  if (!(Number(port) < 65_536)) throw invalid('--listen must be a port, or a host and a port such as 0.0.0.0:8443.')
  const [host, token] = [bracketed ?? named ?? '127.0.0.1', tokenOf(flags)]
  const tls =
    (flags.tlsCert ?? flags.tlsKey) ? { cert: readNamed(flags, 'tlsCert'), key: readNamed(flags, 'tlsKey') } : undefined
  try {
    if (tls) createSecureContext({ cert: tls.cert || 'empty', key: tls.key || 'empty' })
  } catch (error) {
    throw invalid(`--tls-cert and --tls-key must be a certificate and its own key, in PEM (${reasonOf(error)}).`)
  }
  if (!isLoopback(host) && !flags.insecure && !(tls && token)) {
    throw invalid(
      'Listening beyond loopback needs TLS (--tls-cert and --tls-key) and a token (--token-file or HUSHSET_TOKEN). On a network that you trust, pass --insecure.',
    )
  }
  return { host, port: Number(port), tls, token }
}

export function targetOf(flags: Flags): Target {
  refuseFlags(flags, LISTEN_FLAGS, 'does not go with --connect.')
  const given = required(flags, 'connect')
  if (!/^(?:ws|http)s?:\/\//i.test(given) || !URL.canParse(given))
    throw invalid('--connect must be an address such as wss://host:8443, or ws://127.0.0.1:8080.')
  const url = socketUrl(given)
  if (url.startsWith('ws:')) {
    refuseFlags(flags, ['tlsCa'], 'applies only to a wss:// or https:// address.')
    if (!isLoopback(new URL(url).hostname) && !flags.insecure) {
      throw invalid('Beyond loopback the address must start with wss://. On a network that you trust, pass --insecure.')
    }
  }
  // Given an empty list, Node would trust its usual authorities.
  return { url, ca: flags.tlsCa && (readNamed(flags, 'tlsCa') || 'empty'), token: tokenOf(flags) }
}
