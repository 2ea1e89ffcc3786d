/** A file's bytes as text, in the encodings that spreadsheets and address books save. */

import { type ByteSource, MAX_ROW, occurrences, tooLong, Unreadable } from './source.js'
import type { Rows } from './types.js'

/** Small enough that a piece's rows are garbage before they are ever moved. */
const CHUNK = 64 << 10
const LEGACY = 'windows-1252'

/** Reads the text from its start, in pieces. No piece ends between a carriage return and its line feed. */
export type Text = () => AsyncGenerator<string>

/** What the first bytes settle. Without a byte-order mark, UTF-16 shows in the zero half of each ASCII character. */
function evidentEncoding(start: Uint8Array): string | undefined {
  const [first, second, third] = start
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8'
  if (first === 0xff && second === 0xfe) return 'utf-16le'
  if (first === 0xfe && second === 0xff) return 'utf-16be'
  const zerosAt = (parity: number): number => start.filter((byte, at) => byte === 0 && at % 2 === parity).length
  if (zerosAt(1) > start.length / 4) return 'utf-16le'
  return zerosAt(0) > start.length / 4 ? 'utf-16be' : undefined
}

function canonical(label: string): string {
  try {
    return new TextDecoder(label).encoding
  } catch {
    throw new Unreadable(`There is no encoding '${label}'. Use a name such as utf-8, utf-16le or windows-1251.`)
  }
}

/** Leaves out a UTF-8 character that the chunk may have cut. Decoding whole ones is much faster than streaming. */
function wholeCharacters(bytes: Uint8Array): Uint8Array {
  if (bytes.length < CHUNK) return bytes
  let end = bytes.length
  while (end > bytes.length - 4 && (bytes[end - 1] as number) >> 6 === 2) end--
  return bytes.subarray(0, (bytes[end - 1] as number) >= 0xc0 ? end - 1 : bytes.length)
}

/** Windows-1252 seldom forms UTF-8 by chance, and then not that of a Western letter or sign. */
function looksLikeUtf8(bytes: Uint8Array): boolean {
  const text = new TextDecoder().decode(bytes)
  const valid = text.replace(/[\0-\x7f\ufffd]+/g, '')
  return /[\xa0-\u017f\u2000-\u20cf]/.test(valid) || valid.length > occurrences(text, '\ufffd')
}

/** The first line, from `offset` on, that has `culprit` when it is read leniently. */
async function lineWith(source: ByteSource, encoding: string, offset: number, culprit: RegExp): Promise<number> {
  const decoder = new TextDecoder(encoding)
  let [feeds, returns] = [0, 0]
  for (let at = 0, found = -1; found < 0 && at <= offset + CHUNK; at += CHUNK) {
    const text = decoder.decode(await source.read(at, CHUNK), { stream: true })
    found = at + CHUNK > offset ? text.search(culprit) : -1
    const before = found < 0 ? text : text.slice(0, found)
    feeds += occurrences(before, '\n')
    returns += occurrences(before, '\r')
  }
  return 1 + Math.max(feeds, returns)
}

function mixed(line: number): Unreadable {
  return new Unreadable(`Line ${line} is not in the encoding of the rest. Save the whole file as UTF-8.`, 'encoding')
}

async function* decode(source: ByteSource, stated: string | undefined, notes: Set<string>): AsyncGenerator<string> {
  const open = (label: string): TextDecoder => new TextDecoder(label, { fatal: true, ignoreBOM: true })
  // While all is ASCII, the choice between UTF-8 and Windows-1252 stays open.
  let [decoder, isSettled] = [open(stated ?? 'utf-8'), stated !== undefined]
  for (let offset = 0; ; ) {
    const read = await source.read(offset, CHUNK)
    const bytes = stated === undefined || stated === 'utf-8' ? wholeCharacters(read) : read
    let text: string
    try {
      // Without `stream`, Node 20 reads Windows-1252 as Latin-1.
      text = decoder.decode(bytes, { stream: decoder.encoding !== 'utf-8' && bytes.length > 0 })
    } catch {
      if (isSettled || looksLikeUtf8(bytes)) throw mixed(await lineWith(source, decoder.encoding, offset, /\ufffd/))
      ;[decoder, isSettled] = [open(LEGACY), true]
      notes.add('It is not UTF-8, and was read as Windows-1252.')
      continue
    }
    if (bytes.length === 0) return
    if (stated === undefined && decoder.encoding === LEGACY && looksLikeUtf8(bytes)) {
      throw mixed(await lineWith(source, 'utf-8', offset, /[^\0-\x7f\ufffd]/))
    }
    isSettled ||= text.length !== bytes.length
    if (text.includes('\0')) {
      const line = await lineWith(source, decoder.encoding, offset, /\0/)
      throw new Unreadable(`Line ${line} has a zero byte, so it is not a text file. Export it as CSV, in UTF-8.`)
    }
    yield offset === 0 ? text.replace(/^\ufeff+/, '') : text
    offset += bytes.length
  }
}

export async function openText(source: ByteSource, label: string | undefined, notes: Set<string>): Promise<Text> {
  const encoding = label === undefined ? evidentEncoding(await source.read(0, 1024)) : canonical(label)
  return async function* () {
    let held = ''
    for await (const piece of decode(source, encoding, notes)) {
      const text = held + piece
      // The second is the end-of-file mark of DOS.
      held = text.endsWith('\r') || text.endsWith('\x1a') ? text.slice(-1) : ''
      yield held ? text.slice(0, -1) : text
    }
    yield '\n'
  }
}

/** Each line as a row of one cell. Blank lines are kept. */
export async function* readLines(text: Text): AsyncGenerator<Rows> {
  let [rest, next] = ['', 1]
  for await (const piece of text()) {
    const joined = rest + piece
    const lines = joined.split(joined.includes('\r') ? /\r\n?|\n/ : '\n')
    if ((lines[0] as string).length > MAX_ROW) throw tooLong(next)
    rest = lines.pop() as string
    yield { cells: lines.map((line) => [line]), lines: lines.map(() => next++) }
  }
}
