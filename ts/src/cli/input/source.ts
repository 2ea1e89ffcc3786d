/** A file or a pipe, as something that can be read twice: once for its keys, and once for the matching rows. */

import { createReadStream, fstatSync, openSync, readSync, statSync } from 'node:fs'
import { invalid } from '../../errors.js'
import type { ByteSource } from '../../files/source.js'
import { Turn } from '../../turns.js'
import { Spool } from '../spool.js'

export interface FileSource extends ByteSource {
  checkUnchanged(): void
}

export const nameOf = (path: string): string => (path === '-' ? 'standard input' : path)

export function openSource(path: string): FileSource {
  if (path === '-') return pipeSource(path, process.stdin)
  const stats = statSync(path)
  if (stats.isDirectory()) throw invalid('It is a folder. Name a file in it.')
  return stats.isFile() ? fileSource(path) : pipeSource(path, createReadStream(path))
}

/** It stays open, so that a file moved into its place is not read instead. */
function fileSource(name: string): FileSource {
  const [file, turn] = [openSync(name, 'r'), new Turn()]
  const before = fstatSync(file, { bigint: true })
  return {
    name,
    size: async () => Number(before.size),
    async read(offset, length) {
      if (turn.isOver()) await turn.next()
      const bytes = new Uint8Array(length)
      let filled = 0
      for (let more = 1; more > 0 && filled < length; filled += more)
        more = readSync(file, bytes, filled, length - filled, offset + filled)
      return bytes.subarray(0, filled)
    },
    checkUnchanged() {
      const now = fstatSync(file, { bigint: true })
      if (now.size !== before.size || now.mtimeNs !== before.mtimeNs)
        throw invalid('It changed during the run. Run it again.')
    },
  }
}

/** It reads no further than it is asked to, so that an endless line is refused early. */
function pipeSource(name: string, stream: AsyncIterable<Buffer>): FileSource {
  const [spool, pieces, turn] = [new Spool(), stream[Symbol.asyncIterator](), new Turn()]
  async function fill(until: number): Promise<number> {
    while (spool.length < until) {
      const piece = await pieces.next()
      if (piece.done) break
      spool.append(piece.value)
    }
    return spool.length
  }
  return {
    name,
    size: () => fill(Infinity),
    async read(offset, length) {
      if (turn.isOver()) await turn.next()
      await fill(offset + length)
      const bytes = spool.read(offset, length)
      return new Uint8Array(bytes.buffer, 0, bytes.length)
    },
    checkUnchanged() {},
  }
}
