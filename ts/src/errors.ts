/** What went wrong. docs/api.md says when each code is used. */
export type ErrorCode =
  | 'INVALID_INPUT'
  | 'MISMATCH'
  | 'LIMIT_EXCEEDED'
  | 'PEER_MISBEHAVED'
  | 'DISCONNECTED'
  | 'TIMEOUT'
  | 'ABORTED'
  | 'UNAUTHORIZED'
  | 'RATE_LIMITED'
  | 'UNSUPPORTED'
  | 'CORRUPT_DATA'
  | 'INTERNAL'

/** Every failure. The message says what to do, and never holds an item. */
export class HushsetError extends Error {
  override readonly name = 'HushsetError'
  readonly code: ErrorCode
  /** Whether the peer found the fault and told us. */
  readonly remote: boolean

  constructor(code: ErrorCode, message: string, details: { cause?: unknown; remote?: boolean } = {}) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined)
    this.code = code
    this.remote = details.remote ?? false
  }
}

export function invalid(message: string): HushsetError {
  return new HushsetError('INVALID_INPUT', message)
}

/** Passes our own errors through, and makes any other the cause of a new one. */
export function wrap(error: unknown, code: ErrorCode, message: string): HushsetError {
  return error instanceof HushsetError ? error : new HushsetError(code, message, { cause: error })
}

/** For an error that is reported elsewhere, or that nobody can act on. */
export function ignore(): void {}
