/** The client's side of the OPRF: blinded points out, and checked outputs back. */

import { JOB_POINTS, MAX_QUERY } from '../directory/limits.js'
import { POINT_BYTES, PROOF_BYTES } from '../directory/manifest.js'
import { entryAt } from '../directory/rows.js'
import type { Job, Workshop } from '../directory/workshop.js'
import { type Fields, type FieldValues, joinBytes, wordBytes } from '../engine/fields.js'
import { HushsetError } from '../errors.js'

const JOBS_IN_QUERY = MAX_QUERY / JOB_POINTS

export const OUTPUT_BYTES = 64

/** For each item in turn. */
export interface Evaluations {
  tags: Uint8Array
  outputs: Uint8Array
}

export function itemFields(items: Uint8Array[]): FieldValues {
  return { items, itemLengths: wordBytes(items.map((item) => item.length)) }
}

export class Query {
  readonly #items: Uint8Array[]
  readonly #workshop: Workshop
  #blinded: Fields[] = []

  constructor(items: Uint8Array[], workshop: Workshop) {
    this.#items = items
    this.#workshop = workshop
  }

  /** `advance`, here and below, is told what share is done. */
  async blind(advance: (share: number) => void): Promise<void> {
    const count = Math.ceil(this.#items.length / JOB_POINTS)
    this.#blinded = await this.#workshop.perform(
      count,
      (job) => ({ task: 'blind', ...this.#itemsOf(job) }),
      (done) => advance(done / count),
    )
  }

  /** `ask` takes points to the server, says how many `more` will follow, and gives its answer. No output is given until every proof has passed. */
  async evaluate(
    keyHex: string,
    ask: (points: Uint8Array<ArrayBuffer>, answerBytes: number, more: number) => Promise<Uint8Array>,
    advance: (share: number) => void,
  ): Promise<Evaluations> {
    const publicKey = Uint8Array.from(keyHex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16))
    const column = (results: Fields[], name: string): Uint8Array[] => results.map((result) => result.bytes(name))
    const finished: Fields[] = []
    while (finished.length < this.#blinded.length) {
      const parts = this.#blinded.slice(finished.length, finished.length + JOBS_IN_QUERY)
      const points = joinBytes(column(parts, 'blinded'))
      const more = Math.max(0, this.#items.length - (finished.length + parts.length) * JOB_POINTS)
      const answer = await ask(points, points.length + PROOF_BYTES, more)
      if (answer.length !== points.length + PROOF_BYTES) {
        throw new HushsetError(
          'PEER_MISBEHAVED',
          "The server's answer has the wrong length. Check that it runs Hushset.",
        )
      }
      const jobAt = (job: number): Job => ({
        task: 'finalize',
        ...this.#itemsOf(finished.length + job),
        publicKey,
        first: job * JOB_POINTS,
        blinds: parts[job]?.bytes('blinds'),
        blinded: parts[job]?.bytes('blinded'),
        evaluated: entryAt(answer.subarray(0, points.length), JOB_POINTS * POINT_BYTES, job),
      })
      const results = await this.#workshop.perform(parts.length, jobAt, (done) =>
        advance((finished.length + done) / this.#blinded.length),
      )
      const sums = { blindedSums: column(results, 'blindedSum'), evaluatedSums: column(results, 'evaluatedSum') }
      await this.#workshop.performOne({ task: 'verify', publicKey, ...sums, proof: answer.subarray(points.length) })
      finished.push(...results)
    }
    return { tags: joinBytes(column(finished, 'tags')), outputs: joinBytes(column(finished, 'outputs')) }
  }

  #itemsOf(job: number): FieldValues {
    return itemFields(this.#items.slice(job * JOB_POINTS, (job + 1) * JOB_POINTS))
  }
}
