/** The values of a sum, as the core takes them: signed 64-bit integers, one for each column. */

import { invalid } from '../errors.js'

/** Gives a function from a value to its bytes, which are valid until its next call. */
export function amountEncoder(columns: number | undefined): (value: unknown, position: number) => Uint8Array {
  const amounts = new BigInt64Array(columns ?? 1)
  const bytes = new Uint8Array(amounts.buffer)
  return (value, position) => {
    const row = columns === undefined ? [value] : value
    if (!Array.isArray(row) || row.length !== amounts.length) {
      throw invalid(`The value at position ${position} must be an array of ${columns} integers, as columns says.`)
    }
    for (let column = 0; column < amounts.length; column++) amounts[column] = exact(row[column], position)
    return bytes
  }
}

function exact(value: unknown, position: number): bigint {
  if (typeof value === 'bigint' && value === BigInt.asIntN(64, value)) return value
  if (Number.isSafeInteger(value)) return BigInt(value as number)
  throw invalid(`The value at position ${position} ${fault(value)}`)
}

function fault(value: unknown): string {
  if (typeof value === 'bigint') return 'does not fit in a signed 64-bit integer. Use a larger unit.'
  if (Number.isInteger(value)) return 'is too large for a number to hold exactly. Pass a bigint.'
  if (Array.isArray(value)) return 'is an array. For several values an item, both parties must give columns.'
  return 'is not an integer. Pass a number or a bigint, in the smallest unit, such as cents.'
}
