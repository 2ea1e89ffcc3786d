/** The core's encoding of named values: a one-byte length, the name, a four-byte length, the value. */

export function encodeFields(fields: Record<string, string | number | undefined>): Uint8Array {
  const encoder = new TextEncoder()
  const bytes: number[] = []
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue
    // No valid value is this long, and the core will say so.
    const text = encoder.encode(String(value).slice(0, 256))
    bytes.push(name.length, ...encoder.encode(name), text.length & 255, text.length >> 8, 0, 0, ...text)
  }
  return Uint8Array.from(bytes)
}

let decoder: TextDecoder | undefined

/** Decodes UTF-8, keeping a leading byte-order mark, which is part of the user's text. */
export function decodeText(bytes: Uint8Array): string {
  decoder ??= new TextDecoder('utf-8', { ignoreBOM: true })
  return decoder.decode(bytes)
}

export class Fields {
  readonly #values = new Map<string, Uint8Array>()

  constructor(encoded: Uint8Array) {
    const view = new DataView(encoded.buffer, encoded.byteOffset, encoded.length)
    for (let at = 0; at < encoded.length; ) {
      const nameEnd = at + 1 + view.getUint8(at)
      const name = decodeText(encoded.subarray(at + 1, nameEnd))
      at = nameEnd + 4 + view.getUint32(nameEnd, true)
      this.#values.set(name, encoded.subarray(nameEnd + 4, at))
    }
  }

  has(name: string): boolean {
    return this.#values.has(name)
  }

  bytes(name: string): Uint8Array {
    return this.#values.get(name) ?? new Uint8Array()
  }

  text(name: string): string {
    return decodeText(this.bytes(name))
  }

  number(name: string): number {
    return Number(this.text(name))
  }
}
