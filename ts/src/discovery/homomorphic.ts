/** The client's side of an `fhe` directory: its tags go out encrypted, and come back as found or not. */

import { MAX_PUBLISHED_BYTES } from '../directory/limits.js'
import { type Manifest, TAG_BYTES } from '../directory/manifest.js'
import { entryAt } from '../directory/rows.js'
import type { Fields, FieldValues } from '../engine/fields.js'
import type { Desk } from '../engine/types.js'
import { HushsetError } from '../errors.js'
import { have } from '../fhe/desk.js'
import type { Hits } from './search.js'

/** Each is a few megabytes, and seconds of the server's work. */
const MAX_SEARCHES = 256

export type Post = (
  body: Uint8Array<ArrayBuffer>,
  answerBytes: number,
  parameters: Record<string, string | number>,
) => Promise<Uint8Array>

export class Searches {
  readonly #desk: Desk
  readonly #layout: Fields
  readonly #count: number
  /** What reads each answer, and the number of its query's first contact. */
  readonly #answered: Array<{ job: FieldValues; first: number }> = []

  private constructor(desk: Desk, layout: Fields, count: number) {
    this.#desk = desk
    this.#layout = layout
    this.#count = count
  }

  /** How many there are follows from the number of contacts that is `announced`, and from nothing else of them. */
  static async plan(
    desk: Desk,
    { shape }: Manifest,
    announced: number,
    mostBytes = MAX_PUBLISHED_BYTES,
  ): Promise<Searches> {
    const layout = await have(desk, 'describe', { shape })
    const [capacity, bundles] = [layout.number('capacity'), layout.number('bundles')]
    const count = Math.ceil(announced / capacity) * bundles
    if (count > MAX_SEARCHES) {
      const most = Math.floor(MAX_SEARCHES / bundles) * capacity
      throw new HushsetError(
        'LIMIT_EXCEEDED',
        `This directory takes at most ${most} contacts in one find. Split the input.`,
      )
    }
    const bytes = count * layout.number('answerBytes')
    if (bytes > mostBytes)
      throw new HushsetError(
        'LIMIT_EXCEEDED',
        `The answers would be ${bytes} bytes, and maxDownloadBytes is ${mostBytes}.`,
      )
    return new Searches(desk, layout, count)
  }

  get hasLabels(): boolean {
    return this.#layout.number('width') > 0
  }

  async send(tags: Uint8Array, post: Post, advance: (share: number) => void): Promise<void> {
    const [shape, capacity, bundles] = [
      this.#layout.text('shape'),
      this.#layout.number('capacity'),
      this.#layout.number('bundles'),
    ]
    for (let number = 0; number < this.#count; number++) {
      const [first, bundle] = [Math.floor(number / bundles) * capacity, number % bundles]
      const job = { shape, bundle, tags: entryAt(tags, TAG_BYTES, first, capacity) }
      const asking = await have(this.#desk, 'ask', job)
      advance((number + 0.3) / this.#count)
      const parameters = { shape, bundle, more: this.#count - number - 1 }
      const answer = await post(
        asking.bytes('request') as Uint8Array<ArrayBuffer>,
        this.#layout.number('answerBytes'),
        parameters,
      )
      this.#answered.push({ job: { ...job, seed: asking.bytes('seed'), answer }, first })
    }
  }

  /** Nothing is decrypted until all is sent, since a server could make a failure depend on a key or a contact. */
  async read(advance: (share: number) => void): Promise<Hits> {
    const hits: Hits = new Map()
    for (const [number, { job, first }] of this.#answered.entries()) {
      const result = await have(this.#desk, 'read', job)
      for (const [place, found] of result.words('found').entries())
        hits.set(first + found, entryAt(result.bytes('labels'), this.#layout.number('width'), place))
      advance((number + 1) / (this.#count + 1))
    }
    return hits
  }
}
