/** The server's side of a search of an `fhe` directory: reading it, paying for it, and queueing it. */

import type { Evaluator } from '../directory/evaluator.js'
import type { Secrets } from '../directory/local.js'
import { HushsetError } from '../errors.js'
import { busy } from './capacity.js'
import { readBody, type Upload } from './upload.js'

/** A search that would wait longer than this is refused, before a client would give up on it. */
const LONGEST_WAIT_MS = 15_000

export async function answerSearch(
  upload: Upload,
  query: URLSearchParams,
  choose: () => Secrets,
  pay: () => Promise<void>,
): Promise<Uint8Array> {
  const current = (): Evaluator => {
    const { evaluator } = choose()
    if (evaluator && evaluator.shape === query.get('shape')) return evaluator
    throw new HushsetError('MISMATCH', 'The client made its search for another shape of directory.')
  }
  const [{ requestBytes, answerBytes, bundles }, bundle] = [current(), query.get('bundle') ?? '']
  const length = Number(upload.request.headers['content-length'])
  if (length > requestBytes) throw new HushsetError('LIMIT_EXCEEDED', `A search has ${requestBytes} bytes.`)
  if (length !== requestBytes || !/^\d$/.test(bundle) || Number(bundle) >= bundles)
    throw new HushsetError(
      'PEER_MISBEHAVED',
      'A search needs a bundle, and the Content-Length that its shape calls for.',
    )
  await upload.seat.hold(2 * (requestBytes + answerBytes))
  const body = await readBody(upload, requestBytes)
  // An update may have landed meanwhile.
  const evaluator = current()
  if (evaluator.waitMs > LONGEST_WAIT_MS) throw busy('too many searches are waiting')
  return await evaluator.answer(body, Number(bundle), pay, upload.scope)
}
