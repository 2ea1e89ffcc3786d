/** The core's encoding of named values: a one-byte length, the name, a four-byte length, the value. */

import { type ErrorCode, HushsetError } from '../errors.js'

/** A list of byte strings stands for them all, end to end. */
export type FieldValues = Record<string, string | number | Uint8Array | Uint8Array[] | undefined>

export function joinBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(totalLength(parts))
  let end = 0
  for (const part of parts) {
    joined.set(part, end)
    end += part.length
  }
  return joined
}

function totalLength(parts: Uint8Array[]): number {
  return parts.reduce((sum, part) => sum + part.length, 0)
}

/** The bytes of little-endian 32-bit numbers. */
export function wordBytes(words: ArrayLike<number>): Uint8Array {
  return new Uint8Array(Uint32Array.from(words).buffer)
}

export function encodeFields(fields: FieldValues): Uint8Array {
  const encoder = new TextEncoder()
  const encode = ([name, value]: [string, FieldValues[string]]): Uint8Array[] => {
    if (value === undefined) return []
    const parts = typeof value === 'object' ? [value].flat() : [encoder.encode(String(value))]
    return [Uint8Array.of(name.length), encoder.encode(name), wordBytes([totalLength(parts)])].concat(parts)
  }
  return joinBytes(Object.entries(fields).flatMap(encode))
}

let decoder: TextDecoder | undefined

/** Decodes UTF-8, keeping a leading byte-order mark, which is part of the user's text. */
export function decodeText(bytes: Uint8Array): string {
  decoder ??= new TextDecoder('utf-8', { ignoreBOM: true })
  return decoder.decode(bytes)
}

/** A job's result, unless it is a failure. */
export function resultOf(encoded: Uint8Array): Fields {
  const fields = new Fields(encoded)
  if (fields.has('code')) throw new HushsetError(fields.text('code') as ErrorCode, fields.text('message'))
  return fields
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

  /** The value as signed 32-bit numbers. */
  words(name: string): Int32Array {
    return new Int32Array(new Uint8Array(this.bytes(name)).buffer)
  }

  text(name: string): string {
    return decodeText(this.bytes(name))
  }

  number(name: string): number {
    return Number(this.text(name))
  }
}
