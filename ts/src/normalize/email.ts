import type { Normalizer } from '../types.js'
import { clean, isAscii } from './text.js'

/** A quoted local part, or one with no space and none of the characters that need quotes. */
const LOCAL = /^(?:"[^"\p{Cc}]+"|[^\s\p{Cc}"(),:;<>@[\\\]]+)$/u
/** Nothing that the URL parser would read as a port, path, escape or address. */
const INTERNATIONAL_DOMAIN = /^(?:[\w.-]|[^\0-\x7f])+$/
const DOMAIN = /^[a-z0-9_-]+(?:\.[a-z0-9_-]+)*$/
/** Most are, and one test is several times faster than the rest. */
const ALREADY_NORMAL = /^[a-z0-9._+-]+@[a-z0-9_-]+(?:\.[a-z0-9_-]+)*$/

/** The domain in lower-case ASCII, by the platform's IDNA (UTS 46). */
function asciiDomain(domain: string): string {
  if (isAscii(domain)) return domain.toLowerCase()
  try {
    return INTERNATIONAL_DOMAIN.test(domain) ? new URL(`http://${domain}`).hostname : ''
  } catch {
    return ''
  }
}

function apply(input: string): string | null {
  if (ALREADY_NORMAL.test(input)) return input
  const address = clean(input)
  const at = address.lastIndexOf('@')
  const local = address.slice(0, Math.max(at, 0)).toLowerCase()
  const domain = asciiDomain(address.slice(at + 1)).replace(/\.$/, '')
  if (!LOCAL.test(local) || !DOMAIN.test(domain)) return null
  return `${isAscii(local) ? local : local.normalize('NFC')}@${domain}`
}

/**
 * As `text`, and also ignores letter case and how an international domain is spelt. Dots and plus
 * tags are kept: only some providers ignore them. Anything but one address is skipped.
 */
export const email: Normalizer = { name: 'email/1', apply }
