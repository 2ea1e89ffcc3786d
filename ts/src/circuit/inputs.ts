/** The named values that one party brings with each item. */

import { HushsetError, invalid } from '../errors.js'
import { isAmount, isObject } from '../options.js'
import type { Role } from '../types.js'
import { type Range, widthOf } from './words.js'

const MAX_BITS = 4096

export interface Field extends Range {
  name: string
  width: number
}

export const totalWidth = (fields: Field[]): number => fields.reduce((sum, { width }) => sum + width, 0)

/** In order of name, so that the order in which they are written does not matter. */
export function parseFields(role: Role, given: Record<string, unknown> = {}): Field[] {
  const parse = (name: string): Field => {
    const bounds = given[name]
    const [min = 0n, max = 0n] =
      Array.isArray(bounds) && bounds.length === 2 && bounds.every(isAmount) ? bounds.map(BigInt) : []
    if (min >= max)
      throw invalid(`${role}.${name} must be a range of integers, [least, most], with the least below the most.`)
    const range = { min, max }
    return { name, ...range, width: widthOf(range) }
  }
  const fields = Object.keys(given).sort().map(parse)
  if (totalWidth(fields) > MAX_BITS)
    throw new HushsetError(
      'LIMIT_EXCEEDED',
      `The ${role}'s values take more than ${MAX_BITS} bits. Narrow their ranges.`,
    )
  return fields
}

/** Gives a function from an item's values to their bits, end to end, which are valid until its next call. */
export function fieldEncoder(fields: Field[]): (values: unknown, position: number) => Uint8Array {
  const words = new BigUint64Array(Math.ceil(totalWidth(fields) / 64))
  const bytes = new Uint8Array(words.buffer, 0, Math.ceil(totalWidth(fields) / 8))
  return (values, position) => {
    if (!isObject(values))
      throw invalid(
        `The value at position ${position} must be an object with ${fields.map(({ name }) => name).join(', ')}.`,
      )
    let packed = fields.reduceRight((later, { name, min, max, width }) => {
      const value = values[name]
      if (!isAmount(value) || value < min || value > max)
        throw invalid(`At position ${position}, ${name} must be an integer from ${min} to ${max}, as the circuit says.`)
      return (later << BigInt(width)) | BigInt.asUintN(width, BigInt(value))
    }, 0n)
    for (let word = 0; word < words.length; word++, packed >>= 64n) words[word] = packed
    return bytes
  }
}
