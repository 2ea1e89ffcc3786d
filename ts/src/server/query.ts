/** The server's side of a directory query: reading the points, paying for them, and evaluating them. */

import type { IncomingMessage } from 'node:http'
import { JOB_POINTS, MAX_QUERY } from '../directory/limits.js'
import { POINT_BYTES } from '../directory/manifest.js'
import { entryAt } from '../directory/rows.js'
import type { Job, Workshop } from '../directory/workshop.js'
import { HushsetError } from '../errors.js'
import { readBody, type Upload } from './upload.js'

/** The body is held as chunks, whole, as jobs and as results, and then the answer. */
const QUERY_COPIES = 6

/** How many points the request announces. Nothing of its body has been read. */
export function countPoints({ headers }: IncomingMessage): number {
  const count = Number(headers['content-length']) / POINT_BYTES
  if (count > MAX_QUERY) throw new HushsetError('LIMIT_EXCEEDED', `A query has at most ${MAX_QUERY} points.`)
  if (!Number.isInteger(count) || count < 1)
    throw new HushsetError('PEER_MISBEHAVED', 'A query needs a Content-Length of one or more whole points.')
  return count
}

/** Gives the evaluated points, then one proof for them all. */
export async function answerQuery(
  upload: Upload,
  count: number,
  key: Uint8Array,
  workshop: Workshop,
  pay: () => Promise<void>,
): Promise<Uint8Array> {
  await upload.seat.hold(QUERY_COPIES * POINT_BYTES * count)
  const points = await readBody(upload, POINT_BYTES * count)
  await pay()
  const jobAt = (job: number): Job => ({
    task: 'evaluate',
    key,
    first: job * JOB_POINTS,
    blinded: entryAt(points, JOB_POINTS * POINT_BYTES, job),
  })
  const results = await workshop.perform(Math.ceil(count / JOB_POINTS), jobAt, upload.scope.check)
  const proof = await workshop.performOne({
    task: 'prove',
    key,
    blindedSums: results.map((result) => result.bytes('blindedSum')),
  })
  return Buffer.concat([...results.map((result) => result.bytes('evaluated')), proof.bytes('proof')])
}
