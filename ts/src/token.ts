/** A client's token: a string, or a function that gives one each time it is needed. */

import { abortError, invalid, wrap } from './errors.js'
import { type Rule, rule } from './options.js'
import type { ConnectOptions } from './types.js'

export const aToken: Rule = rule(
  'a string or a function',
  (value) => typeof value === 'string' || typeof value === 'function',
)

export async function fetchToken({
  token,
  signal,
}: Pick<ConnectOptions, 'token' | 'signal'>): Promise<string | undefined> {
  if (typeof token !== 'function') return token
  let abort = (): void => {}
  try {
    const fetched: unknown = await new Promise((resolve, reject) => {
      abort = () => reject(abortError(signal))
      signal?.addEventListener('abort', abort)
      Promise.resolve(token()).then(resolve, reject)
    })
    if (typeof fetched === 'string') return fetched
    throw invalid('The token function must give a string.')
  } catch (error) {
    throw wrap(error, 'UNAUTHORIZED', "The token function failed. See this error's cause.")
  } finally {
    signal?.removeEventListener('abort', abort)
  }
}
