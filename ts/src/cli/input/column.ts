/** A list of keys or values, packed as the core takes them. As strings, a million would keep the garbage collector busy. */

import type { Batch } from '../../engine/types.js'
import { Packer } from '../../input/packer.js'
import { type Extent, Spool } from '../spool.js'

export class Column {
  readonly #spool = new Spool()
  readonly #batches: Array<[bytes: Extent, lengths: Extent]> = []
  readonly #packer: Packer

  /** `what` names an entry in errors. */
  constructor(what: string) {
    this.#packer = new Packer(what, ({ bytes, lengths }) => {
      this.#batches.push([
        this.#spool.append(bytes),
        this.#spool.append(new Uint8Array(lengths.buffer, 0, lengths.byteLength)),
      ])
    })
  }

  get bytes(): number {
    return this.#spool.length
  }

  add(entry: string): void {
    this.#packer.add(entry)
    if (this.#packer.isFull()) this.#packer.flush()
  }

  *batches(): Generator<Batch> {
    this.#packer.flush()
    for (const [bytes, counts] of this.#batches) {
      const lengths = new Uint32Array(this.#spool.read(...counts).buffer)
      yield { bytes: this.#spool.read(...bytes), lengths, isText: new Uint8Array(lengths.length).fill(1) }
    }
  }

  *texts(): Generator<string> {
    for (const { bytes, lengths } of this.batches()) {
      let end = 0
      for (const length of lengths) {
        end += length
        yield (bytes as Buffer).toString('utf8', end - length, end)
      }
    }
  }

  release(): void {
    this.#spool.release()
  }
}
