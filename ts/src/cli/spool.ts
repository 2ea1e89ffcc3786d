/** Bytes that are written once and read later: in memory while they are few, and then on disk. */

import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { invalid } from '../errors.js'
import { reasonOf } from './exit.js'

const IN_MEMORY = 48 << 20

export type Extent = [offset: number, length: number]

/** Its name is removed at once, so nobody else can open it, and it goes however the process ends. */
function namelessFile(): number {
  const path = join(tmpdir(), `hushset-${randomUUID()}`)
  const file = openSync(path, 'wx+', 0o600)
  unlinkSync(path)
  return file
}

export class Spool {
  length = 0
  #store: Buffer | number = Buffer.allocUnsafeSlow(IN_MEMORY)

  append(bytes: Uint8Array): Extent {
    const offset = this.length
    try {
      if (typeof this.#store !== 'number' && offset + bytes.length > IN_MEMORY) {
        const earlier = this.#store.subarray(0, offset)
        this.#store = namelessFile()
        this.#write(earlier, 0)
      }
      this.#write(bytes, offset)
    } catch (error) {
      throw invalid(
        `Could not write a temporary file in ${tmpdir()}: ${reasonOf(error)}. Set TMPDIR to a folder with room.`,
      )
    }
    this.length += bytes.length
    return [offset, bytes.length]
  }

  /** Gives fewer bytes only at the end. */
  read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, this.length - offset)))
    if (bytes.length === 0) return bytes
    if (typeof this.#store !== 'number') this.#store.copy(bytes, 0, offset)
    else if (readSync(this.#store, bytes, 0, bytes.length, offset) < bytes.length)
      throw invalid('A temporary file was cut short.')
    return bytes
  }

  release(): void {
    if (typeof this.#store === 'number') closeSync(this.#store)
    ;[this.#store, this.length] = [Buffer.of(), 0]
  }

  #write(bytes: Uint8Array, offset: number): void {
    if (typeof this.#store !== 'number') this.#store.set(bytes, offset)
    else
      for (let done = 0; done < bytes.length; )
        done += writeSync(this.#store, bytes, done, bytes.length - done, offset + done)
  }
}
