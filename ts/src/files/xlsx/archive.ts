/** The XML parts of a zip archive, unpacked and parsed as they are read. */

import { type FileEntry, Reader, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js'
import { decode, Parser } from 'saxen'
import { HushsetError, ignore } from '../../errors.js'
import { type ByteSource, MAX_ROW, Unreadable } from '../source.js'

/** A sheet of a million rows and fifty columns is about half of this. */
const MAX_PART_BYTES = 2 ** 32

/** Names come without their namespace's prefix. */
export interface Visitor {
  open(name: string, attribute: (name: string) => string | undefined): void
  text?(text: string): void
  close?(name: string): void
}

export function damaged(): Unreadable {
  return new Unreadable(
    'It is not a whole .xlsx workbook. Unpack it if it is a zip file, or save it again as .xlsx or CSV.',
  )
}

const local = (name: string): string => name.slice(name.indexOf(':') + 1)

function parserFor(visitor: Visitor): Parser {
  const parser = new Parser()
  parser.on('openTag', (name, attributes) =>
    visitor.open(local(name), (wanted) => {
      const all = attributes()
      const value =
        all[wanted] ?? (wanted === 'id' ? Object.entries(all).find(([key]) => local(key) === wanted)?.[1] : undefined)
      return value && decode(value)
    }),
  )
  parser.on('text', (text) => visitor.text?.(decode(text)))
  parser.on('cdata', (text) => visitor.text?.(text))
  parser.on('closeTag', (name) => visitor.close?.(local(name)))
  return parser
}

export class Archive {
  readonly #parts: Map<string, FileEntry>

  private constructor(parts: Map<string, FileEntry>) {
    this.#parts = parts
  }

  static async open(source: ByteSource): Promise<Archive> {
    const reader = Object.assign(new Reader(source), { size: await source.size(), readUint8Array: source.read })
    const entries = await new ZipReader(reader).getEntries().catch(() => Promise.reject(damaged()))
    const files = entries.filter((entry): entry is FileEntry => !entry.directory)
    return new Archive(new Map(files.map((entry) => [entry.filename.toLowerCase(), entry])))
  }

  /** Pauses after each piece, so that the caller can pass on what the visitor has gathered. */
  async *walk(path: string, visitor: Visitor, most = MAX_PART_BYTES): AsyncGenerator<void> {
    const entry = this.#parts.get(path.toLowerCase())
    if (!entry) throw damaged()
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>()
    const unpacking = entry.getData(writable, { checkCrc32: true, useWebWorkers: false })
    const [reader, decoder, parser] = [readable.getReader(), new TextDecoder(), parserFor(visitor)]
    unpacking.catch(() => reader.cancel()).catch(ignore)
    try {
      let [total, sinceTag] = [0, 0]
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        const xml = decoder.decode(piece.value, { stream: true })
        total += piece.value.length
        sinceTag = xml.includes('<') && xml.includes('>') ? 0 : sinceTag + xml.length
        if (Math.max(total, entry.uncompressedSize) > most || sinceTag > MAX_ROW) {
          const limit =
            sinceTag > MAX_ROW
              ? `A cell is longer than ${MAX_ROW} characters`
              : `A part of it unpacks to more than ${most} bytes`
          throw new HushsetError('LIMIT_EXCEEDED', `${limit}. Export the sheet as CSV.`)
        }
        parser.write(xml)
        yield
      }
      await unpacking
      parser.end()
    } catch (error) {
      throw error instanceof HushsetError ? error : damaged()
    } finally {
      reader.cancel().catch(ignore)
    }
  }

  /** For a part whose content is kept in memory. */
  async read(path: string, visitor: Visitor): Promise<void> {
    for await (const _ of this.walk(path, visitor, MAX_PART_BYTES / 8));
  }
}
