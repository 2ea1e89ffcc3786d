/** A transport over a pair of web byte streams. */

import { HushsetError, ignore, invalid } from '../errors.js'
import { isBytes } from '../input/packer.js'
import { Turn } from '../turns.js'
import type { ByteStreams } from '../types.js'
import { type Listener, type Transport, withinGrace } from './types.js'

export function streamTransport(streams: ByteStreams): Transport {
  const { readable, writable } = streams ?? {}
  if (typeof readable?.getReader !== 'function' || typeof writable?.getWriter !== 'function') {
    throw invalid('openSession needs { readable, writable } web streams. For a Node stream, use Duplex.toWeb().')
  }
  if (readable.locked || writable.locked) throw invalid('The streams are locked. Give each session its own.')
  const [reader, writer] = [readable.getReader(), writable.getWriter()]
  let backlog = 0
  return {
    listen: (listener) => void readAll(reader, listener),
    write(bytes) {
      const { length } = bytes
      const settle = (): void => {
        backlog -= length
      }
      backlog += length
      writer.write(bytes).then(settle, settle)
    },
    backlog: () => backlog,
    async close() {
      // Reading goes on meanwhile, or two parties closing at once could wait for each other.
      await withinGrace(writer.close())
      writer.abort().catch(ignore)
      reader.cancel().catch(ignore)
    },
  }
}

async function readAll(reader: ReadableStreamDefaultReader<unknown>, listener: Listener): Promise<void> {
  const turn = new Turn()
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const bytes = chunk.value instanceof ArrayBuffer ? new Uint8Array(chunk.value) : chunk.value
      if (!isBytes(bytes)) return listener.onEnd(invalid('The readable stream must give Uint8Array chunks.'))
      listener.onBytes(bytes, true)
      if (turn.isOver()) await turn.next()
    }
    listener.onEnd()
  } catch (cause) {
    listener.onEnd(new HushsetError('DISCONNECTED', 'The stream failed. Open a new session and try again.', { cause }))
  }
}
