/** A directory's secret key as text. Its prefix lets secret scanners find it, and keeps a password from passing for one. */

import { randomBytes } from 'node:crypto'
import { invalid } from '../errors.js'

const PREFIX = 'hushset-secret-'

/** Makes a key for a directory. Keep it secret: with it, anyone can test guesses against the published tags. */
export function generateKey(): string {
  return PREFIX + randomBytes(32).toString('hex')
}

/** White space around it is ignored, since a key file tends to end in a newline. */
export function parseKey(key: unknown): Uint8Array {
  const digits = typeof key === 'string' ? key.trim().match(new RegExp(`^${PREFIX}([0-9a-f]{64})$`))?.[1] : undefined
  if (!digits) throw invalid('key must be a string from generateKey().')
  // A buffer of its own, not a slice of Node's shared one.
  const bytes = Buffer.alloc(32)
  bytes.write(digits, 'hex')
  return bytes
}
