/** How the command ends: its exit codes and its last message. */

import { constants } from 'node:os'
import { type ErrorCode, HushsetError } from '../errors.js'
import { Unreadable } from '../files/source.js'
import type { TableOptions } from '../files/types.js'
import { interruption } from './interruption.js'

export const EXIT = { done: 0, fault: 1, input: 2, peer: 3, refused: 4 }

const STATUSES: Record<ErrorCode, number> = {
  INVALID_INPUT: EXIT.input,
  LIMIT_EXCEEDED: EXIT.input,
  UNSUPPORTED: EXIT.input,
  CORRUPT_DATA: EXIT.input,
  PEER_MISBEHAVED: EXIT.peer,
  DISCONNECTED: EXIT.peer,
  TIMEOUT: EXIT.peer,
  ABORTED: EXIT.peer,
  MISMATCH: EXIT.refused,
  UNAUTHORIZED: EXIT.refused,
  RATE_LIMITED: EXIT.refused,
  INTERNAL: EXIT.fault,
}

const REMEDIES: Record<keyof TableOptions, string> = {
  columns: 'If it is a heading, name it with --key. If not, pass --no-header.',
  headerLine: 'If that is not the header, pass --header-line or --no-header.',
  format: 'If its format was mistaken, pass --format.',
  delimiter: 'If its delimiter was mistaken, pass --delimiter.',
  encoding: 'Or name its encoding with --encoding.',
  sheet: 'Choose one with --sheet.',
}

/** The library's names for options that are flags here. */
const OPTION_NAMES =
  /(?<![\w'"./\\-])(?:timeoutMs|deadlineMs|padTo|padLengthTo|m(?:ax|in)PeerSize|atLeast|thenIntersect|hideSize|publicKey|maxDownloadBytes|trustedProxies)\b/g

export const flagOf = (option: string): string =>
  `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`

/** What the system said, as in "no such file or directory". */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error)
  return message.match(/^[A-Z]+: ([^,]+)/)?.[1] ?? message
}

/** Puts the file's name before an error from reading it. */
export function inFile(name: string, error: unknown): HushsetError {
  if (!(error instanceof HushsetError)) {
    const isSystems = (error as NodeJS.ErrnoException).syscall !== undefined
    return new HushsetError(isSystems ? 'INVALID_INPUT' : 'INTERNAL', `${name}: ${reasonOf(error)}.`, { cause: error })
  }
  const remedy = error instanceof Unreadable && error.remedy ? ` ${REMEDIES[error.remedy]}` : ''
  return new HushsetError(error.code, `${name}: ${error.message}${remedy}`)
}

/** The core gives the peer's size and our own the same code, so only its words tell them apart. */
export const refusesPeersSize = (error: unknown): boolean =>
  error instanceof HushsetError && error.message.startsWith('The peer announced')

export function explain(error: unknown): { message?: string; status: number } {
  const signal = interruption.signal.reason as NodeJS.Signals | undefined
  if (signal) return { message: 'Interrupted.', status: 128 + constants.signals[signal] }
  // The reader has had enough, as `head` does.
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') return { status: EXIT.done }
  if (!(error instanceof HushsetError)) {
    return {
      message: `Hushset failed unexpectedly. Please report this: ${(error as Error).stack ?? error}`,
      status: EXIT.fault,
    }
  }
  const { code, remote, retryAfterMs, cause } = error
  const message = error.message
    .replace(OPTION_NAMES, flagOf)
    .replace('retryAfterMs', `${Math.ceil((retryAfterMs ?? 0) / 1000)} seconds`)
    .replace(/Open a new (?:session|one)(?: and try again)?\./, 'Start both sides again.')
    .replace("See this error's cause.", reasonOf(cause))
  const detail = error.message.startsWith('Could not reach') ? ` (${reasonOf((cause as Error).cause ?? cause)})` : ''
  const isPeersLimit = remote || refusesPeersSize(error)
  const status = STATUSES[code] === EXIT.input && isPeersLimit ? EXIT.refused : STATUSES[code]
  return { message: message + detail, status }
}
