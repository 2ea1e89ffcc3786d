/** Packs items into buffers, so that they cross into the core many at a time. */

import type { Batch } from '../engine/types.js'
import { HushsetError, invalid } from '../errors.js'

/** As the core's limit. It is checked here too, to spare copying something enormous. */
const MAX_LENGTH = 1 << 20
const BATCH_ENTRIES = 4096
const BATCH_BYTES = 256 << 10

/** True for a `Uint8Array` or `Buffer` from any realm. */
export function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === 'Uint8Array'
}

export function loneSurrogate(what: string, position: number): HushsetError {
  return invalid(
    `The ${what} at position ${position} has a lone surrogate, so it is not text. Repair it, or pass bytes.`,
  )
}

/** The length of part of a string in UTF-8, or −1 if it has a lone surrogate. */
function utf8Length(text: string, start: number, end: number): number {
  let length = end - start
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at)
    if (unit < 0x80) continue
    length += unit < 0x800 ? 1 : 2
    if ((unit & 0xf800) !== 0xd800) continue
    at++
    if (unit >= 0xdc00 || at === end || (text.charCodeAt(at) & 0xfc00) !== 0xdc00) return -1
  }
  return length
}

export class Packer {
  readonly #what: string
  readonly #emit: (batch: Batch) => void
  readonly #encoder = new TextEncoder()
  readonly #lengths = new Uint32Array(BATCH_ENTRIES)
  readonly #isText = new Uint8Array(BATCH_ENTRIES)
  #bytes = new Uint8Array(0)
  #used = 0
  #count = 0
  #flushed = 0
  /** The latest entries, if they are strings. Encoding them together is several times faster. */
  #joined = ''
  #strings = 0

  /** `what` names an entry in errors. */
  constructor(what: string, emit: (batch: Batch) => void) {
    this.#what = what
    this.#emit = emit
  }

  add(entry: unknown): void {
    const isText = typeof entry === 'string'
    if (!(isText || isBytes(entry)) || entry.length > MAX_LENGTH) throw this.#refuse(entry)
    if (isText) {
      this.#joined += entry
      this.#strings++
    } else {
      // Copied now, since a generator may reuse its buffer.
      this.#encodeStrings()
      this.#reserve(entry.length).set(entry, this.#used)
      this.#used += entry.length
    }
    this.#lengths[this.#count] = entry.length
    this.#isText[this.#count++] = isText ? 1 : 0
  }

  /** Whether it must be flushed before another entry is added. */
  isFull(): boolean {
    return this.#count === BATCH_ENTRIES || this.#used + this.#joined.length >= BATCH_BYTES
  }

  flush(): void {
    if (this.#count === 0) return
    this.#encodeStrings()
    const [lengths, isText] = [this.#lengths.subarray(0, this.#count), this.#isText.subarray(0, this.#count)]
    this.#emit({ bytes: this.#bytes.subarray(0, this.#used), lengths, isText })
    this.#flushed += this.#count
    this.#used = this.#count = 0
  }

  #encodeStrings(): void {
    if (this.#strings === 0) return
    const joined = this.#joined
    const { written } = this.#encoder.encodeInto(joined, this.#reserve(3 * joined.length).subarray(this.#used))
    // Only ASCII takes one byte for each unit, in which case the lengths are already right.
    if (written !== joined.length) this.#measure(joined, this.#count - this.#strings)
    this.#used += written
    this.#joined = ''
    this.#strings = 0
  }

  #measure(joined: string, first: number): void {
    for (let index = first, start = 0; index < this.#count; index++) {
      const end = start + (this.#lengths[index] as number)
      const length = utf8Length(joined, start, end)
      if (length < 0) throw loneSurrogate(this.#what, this.#flushed + index)
      this.#lengths[index] = length
      start = end
    }
  }

  #reserve(length: number): Uint8Array {
    if (this.#used + length > this.#bytes.length) {
      const larger = new Uint8Array(2 * this.#used + length)
      larger.set(this.#bytes.subarray(0, this.#used))
      this.#bytes = larger
    }
    return this.#bytes
  }

  #refuse(entry: unknown): HushsetError {
    const subject = `The ${this.#what} at position ${this.#flushed + this.#count}`
    if (typeof entry === 'string' || isBytes(entry)) {
      return new HushsetError(
        'LIMIT_EXCEEDED',
        `${subject} is longer than ${MAX_LENGTH} bytes. Pass a hash of it instead.`,
      )
    }
    const type = entry === null ? 'null' : Array.isArray(entry) ? 'array' : typeof entry
    return invalid(`${subject} is of type ${type}. Pass a string or a Uint8Array.`)
  }
}
