/** One call that can be cancelled, by signals, a deadline or an error. The first reason stands. */

import { abortError, deadlineError, type HushsetError, wrap } from './errors.js'
import { LONGEST_TIMER_MS } from './options.js'

export interface Scope {
  /** Aborts when the call fails or ends. */
  readonly signal: AbortSignal
  fail(error: HushsetError): void
  /** Fails the call after this long, unless it has ended or the returned function is called. */
  failAfter(ms: number | undefined, error: HushsetError): () => void
  /** Throws if the call has failed. */
  check(): void
}

/** Rejects as soon as the scope fails, and always with a `HushsetError`. `work` should stop at its next check. */
export async function inScope<T>(
  signals: Array<AbortSignal | undefined>,
  deadlineMs: number | undefined,
  work: (scope: Scope) => Promise<T>,
): Promise<T> {
  const controller = new AbortController()
  const { signal } = controller
  const fail = (error: HushsetError): void => controller.abort(error)
  const cancel = (): void => fail(abortError(signals.find((given) => given?.aborted)))
  const failAfter: Scope['failAfter'] = (ms = Infinity, error) => {
    const timer = ms <= LONGEST_TIMER_MS ? setTimeout(fail, ms, error) : undefined
    const stop = (): void => {
      clearTimeout(timer)
      signal.removeEventListener('abort', stop)
    }
    signal.addEventListener('abort', stop)
    return stop
  }

  failAfter(deadlineMs, deadlineError('deadlineMs', deadlineMs))
  for (const given of signals) given?.addEventListener('abort', cancel)
  try {
    return await new Promise<T>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason))
      if (signals.some((given) => given?.aborted)) cancel()
      else work({ signal, fail, failAfter, check: () => signal.throwIfAborted() }).then(resolve, reject)
    })
  } catch (error) {
    throw wrap(error, 'INTERNAL', "Hushset failed unexpectedly. Please report this error's cause.")
  } finally {
    for (const given of signals) given?.removeEventListener('abort', cancel)
    cancel()
  }
}
