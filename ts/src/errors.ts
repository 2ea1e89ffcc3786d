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

interface ErrorDetails {
  cause?: unknown
  remote?: boolean
  retryAfterMs?: number | undefined
}

/** Every failure. The message says what to do, and never holds an item. */
export class HushsetError extends Error {
  override readonly name = 'HushsetError'
  readonly code: ErrorCode
  /** Whether the peer found the fault and told us. */
  readonly remote: boolean
  /** With `RATE_LIMITED`, how long to wait before trying again. */
  declare readonly retryAfterMs?: number

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined)
    this.code = code
    this.remote = details.remote ?? false
    if (details.retryAfterMs !== undefined) this.retryAfterMs = details.retryAfterMs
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

export function abortError(signal: AbortSignal | undefined): HushsetError {
  return new HushsetError('ABORTED', 'The signal cancelled it. Start again to retry.', { cause: signal?.reason })
}

export function deadlineError(option: string, ms: number | undefined): HushsetError {
  return new HushsetError('TIMEOUT', `The deadline of ${ms} ms passed. Try again, or raise ${option}.`)
}

/** Calls the caller's `onProgress`. If that throws, the work is cancelled. */
export function tellProgress<P>(
  onProgress: ((progress: P) => void) | undefined,
  progress: P,
  fail: (error: HushsetError) => void,
): void {
  try {
    onProgress?.(progress)
  } catch (cause) {
    fail(new HushsetError('ABORTED', "onProgress threw. See this error's cause.", { cause }))
  }
}
