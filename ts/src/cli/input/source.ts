/** A file or a pipe, as something that can be read twice: once for its keys, and once for the matching rows. */

import { type FileHandle, open } from 'node:fs/promises'
import { invalid } from '../../errors.js'
import type { ByteSource } from '../../files/source.js'
import { Spool } from '../spool.js'

export interface FileSource extends ByteSource {
  checkUnchanged(): Promise<void>
}

export const nameOf = (path: string): string => (path === '-' ? 'standard input' : path)

export async function openSource(path: string): Promise<FileSource> {
  if (path === '-') return pipeSource(path, process.stdin)
  const handle = await open(path)
  const stats = await handle.stat()
  if (stats.isDirectory()) throw invalid('It is a folder. Name a file in it.')
  return stats.isFile() ? await fileSource(path, handle) : pipeSource(path, handle.createReadStream())
}

async function fileSource(name: string, handle: FileHandle): Promise<FileSource> {
  const before = await handle.stat({ bigint: true })
  return {
    name,
    size: async () => Number(before.size),
    async read(offset, length) {
      const bytes = new Uint8Array(length)
      let filled = 0
      for (let more = 1; more > 0 && filled < length; filled += more) {
        more = (await handle.read(bytes, filled, length - filled, offset + filled)).bytesRead
      }
      return bytes.subarray(0, filled)
    },
    async checkUnchanged() {
      const now = await handle.stat({ bigint: true })
      if (now.size !== before.size || now.mtimeNs !== before.mtimeNs)
        throw invalid('It changed during the run. Run it again.')
    },
  }
}

/** It reads no further than it is asked to, so that an endless line is refused early. */
function pipeSource(name: string, stream: AsyncIterable<Buffer>): FileSource {
  const [spool, pieces] = [new Spool(), stream[Symbol.asyncIterator]()]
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
      await fill(offset + length)
      const bytes = spool.read(offset, length)
      return new Uint8Array(bytes.buffer, 0, bytes.length)
    },
    checkUnchanged: async () => {},
  }
}
