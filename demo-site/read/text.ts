/** A file's bytes as text, in the encodings that address books and spreadsheets save. */

/** The file cannot be used. The message says why, in words for the person who chose it. */
export class UnreadableFile extends Error {}

function utf16Of(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes
  if (first === 0xff && second === 0xfe) return 'utf-16le'
  if (first === 0xfe && second === 0xff) return 'utf-16be'
  // With no byte-order mark, it shows in the zero half of each ASCII character.
  const start = bytes.subarray(0, 1024)
  const zerosAt = (parity: number): number => start.filter((byte, at) => byte === 0 && at % 2 === parity).length
  if (zerosAt(1) > start.length / 4) return 'utf-16le'
  return zerosAt(0) > start.length / 4 ? 'utf-16be' : undefined
}

/** UTF-16 or UTF-8 where the bytes are that, and otherwise Windows-1252. A byte-order mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = utf16Of(bytes)
  let text: string
  try {
    text = new TextDecoder(encoding ?? 'utf-8', { fatal: encoding === undefined }).decode(bytes)
  } catch {
    // Without `stream`, Node 20 takes a short cut that reads it as Latin-1.
    text = new TextDecoder('windows-1252').decode(bytes, { stream: true })
  }
  if (text.includes('\0')) throw new UnreadableFile('It is not a text file. Export it as CSV or vCard.')
  return text
}
