/** The buckets on disk. A record is a key's 128-bit digest and its row's position, in five 32-bit words. */

import type { Batch } from '../engine/types.js'
import { Mark } from '../session/results.js'
import { Turn } from '../turns.js'
import { type Extent, Spool } from './spool.js'

const [DIGEST, RECORD] = [4, 5]
const [BLOCK_RECORDS, BATCH] = [2048, 8192]

/** Distinct digests, numbered as they come. A `Set` of strings would take five times the memory. */
class DigestSet {
  size = 0
  #digests = new Int32Array(DIGEST << 10)
  /** Each holds a digest's number plus one. At most half are in use. */
  #slots = new Int32Array(2 << 10)

  /** Gives the number of the digest at `at`, which is added if it is new. */
  numberOf(words: Int32Array, at: number): number {
    if (DIGEST * this.size === this.#digests.length) this.#grow()
    const [digests, slots, mask] = [this.#digests, this.#slots, this.#slots.length - 1]
    // The first word chose the bucket, so the second chooses the slot.
    for (let slot = (words[at + 1] as number) & mask; ; slot = (slot + 1) & mask) {
      const number = (slots[slot] as number) - 1
      if (number < 0) {
        for (let word = 0; word < DIGEST; word++) digests[DIGEST * this.size + word] = words[at + word] as number
        slots[slot] = ++this.size
        return this.size - 1
      }
      let word = 0
      while (word < DIGEST && digests[DIGEST * number + word] === words[at + word]) word++
      if (word === DIGEST) return number
    }
  }

  *batches(): Generator<Batch> {
    for (let first = 0; first < this.size; first += BATCH) {
      const count = Math.min(BATCH, this.size - first)
      const bytes = new Uint8Array(this.#digests.buffer, 4 * DIGEST * first, 4 * DIGEST * count)
      yield { bytes, lengths: new Uint32Array(count).fill(4 * DIGEST), isText: new Uint8Array(count) }
    }
  }

  #grow(): void {
    const old = this.#digests
    ;[this.#digests, this.#slots, this.size] = [
      new Int32Array(4 * old.length),
      new Int32Array(4 * this.#slots.length),
      0,
    ]
    for (let at = 0; at < old.length; at += DIGEST) this.numberOf(old, at)
  }
}

interface Pile {
  written: Extent[]
  block: Int32Array
  used: number
}

export class Piles {
  readonly #spool = new Spool()
  readonly #piles: Pile[]

  constructor(buckets: number) {
    this.#piles = Array.from({ length: buckets }, () => ({
      written: [],
      block: new Int32Array(RECORD * BLOCK_RECORDS),
      used: 0,
    }))
  }

  add(digests: Int32Array, index: number, position: number): void {
    const at = DIGEST * index
    const pile = this.#piles[((digests[at] as number) >>> 0) % this.#piles.length] as Pile
    for (let word = 0; word < DIGEST; word++) pile.block[pile.used++] = digests[at + word] as number
    pile.block[pile.used++] = position
    if (pile.used < pile.block.length) return
    pile.written.push(this.#spool.append(new Uint8Array(pile.block.buffer)))
    pile.used = 0
  }

  /** Its memory follows the distinct keys alone, however often one repeats. */
  async distinct(bucket: number): Promise<DigestSet> {
    const members = new DigestSet()
    await this.#visit(bucket, (words, at) => members.numberOf(words, at))
    return members
  }

  /** Marks each record's position as `memberMarks` marks its digest, which it uses up. */
  async mark(bucket: number, members: DigestSet, memberMarks: Uint8Array, marks: Uint8Array): Promise<void> {
    await this.#visit(bucket, (words, at) => {
      const member = members.numberOf(words, at)
      if (memberMarks[member] === Mark.none) return
      marks[words[at + DIGEST] as number] = memberMarks[member] as number
      memberMarks[member] = Mark.repeat
    })
  }

  async #visit(bucket: number, visit: (words: Int32Array, at: number) => void): Promise<void> {
    const [{ written, block, used }, turn] = [this.#piles[bucket] as Pile, new Turn()]
    for (const extent of [...written, undefined]) {
      const words = extent ? new Int32Array(this.#spool.read(...extent).buffer) : block.subarray(0, used)
      for (let at = 0; at < words.length; at += RECORD) visit(words, at)
      if (turn.isOver()) await turn.next()
    }
  }
}
