/** What a caller's function returns: the wires to open, and how to read them. */

import { invalid } from '../errors.js'
import { isObject } from '../options.js'
import type { Gates, Wire } from './gates.js'
import { SecretBool, SecretInt, wireOf, wordOf } from './values.js'

export interface Outputs {
  wires: Wire[]
  /** Their names, nesting and types, on which the parties must agree. */
  layout: unknown
  /** Given one byte for each wire. */
  decode(bits: Uint8Array): object
}

const MAX_DEPTH = 8

/** A result has the first. With the second it would pass for a promise. */
const RESERVED = ['stats', 'then']

const isRecord = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && Object.getPrototypeOf(value) === Object.prototype

export function parseOutputs(returned: unknown, totals: Gates): Outputs {
  const wires: Wire[] = []
  type Parsed = [layout: unknown, read: (bits: Uint8Array) => unknown]

  function parse(value: unknown, depth: number): Parsed {
    const start = wires.length
    if (value instanceof SecretBool) {
      wires.push(wireOf(value, totals))
      return ['boolean', (bits) => bits[start] === 1]
    }
    if (value instanceof SecretInt) {
      const word = wordOf(value, totals)
      const [end, asInteger] = [wires.push(...word.bits), word.min < 0n ? BigInt.asIntN : BigInt.asUintN]
      const unsigned = (bits: Uint8Array): bigint =>
        bits.subarray(start, end).reduceRight((high, bit) => 2n * high + BigInt(bit), 0n)
      return [`${word.min} to ${word.max}`, (bits) => asInteger(end - start, unsigned(bits))]
    }
    if (depth === MAX_DEPTH || !(Array.isArray(value) || isRecord(value)))
      throw invalid(`A circuit's outputs must be totals, or arrays or objects of them, at most ${MAX_DEPTH} deep.`)
    const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(value).sort()
    const parts = new Map(keys.map((key) => [String(key), parse(Reflect.get(value, key), depth + 1)]))
    const [given, isList] = [Object.keys(value), Array.isArray(value)]
    const read = (bits: Uint8Array): unknown => {
      const entries = given.map((key) => [key, parts.get(key)?.[1](bits)])
      return isList ? entries.map(([, entry]) => entry) : Object.fromEntries(entries)
    }
    return [[...parts].map(([key, [layout]]) => [key, layout]), read]
  }

  if (!isRecord(returned) || Object.keys(returned).length === 0 || RESERVED.some((name) => name in returned))
    throw invalid(
      "A circuit's function must return an object of outputs, such as { size: matches.count() }, none named stats or then.",
    )
  const [layout, read] = parse(returned, 0)
  return { wires, layout, decode: (bits) => read(bits) as object }
}
