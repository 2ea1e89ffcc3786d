/** Says what went wrong, and what a visitor can do about it. */

import type { HushsetError } from 'hushset'
import { byId } from './dom.js'
import { plural } from './format.js'

function explain(error: unknown): string {
  const { code, retryAfterMs = 0, message } = error as Partial<HushsetError>
  if (code === 'DISCONNECTED' || code === 'TIMEOUT') {
    return 'The server is not answering. Check that “npm start” is still running, then try again.'
  }
  if (code === 'RATE_LIMITED') {
    const wait = plural(Math.max(1, Math.ceil(retryAfterMs / 60_000)), 'minute')
    return `That is over the server’s quota, which stops anyone from guessing its whole list. Send fewer contacts, or try again in ${wait}.`
  }
  if (code === 'MISMATCH') return 'The server’s key has changed since this page was loaded. Reload the page.'
  return message ?? String(error)
}

export function showError(error: unknown): void {
  byId('error').textContent = explain(error)
}

export function clearError(): void {
  byId('error').textContent = ''
}
