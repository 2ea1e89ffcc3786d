/** Reads a caller's input into the core: checked, normalised and packed. */

import type { Command } from '../engine/types.js'
import { HushsetError, invalid, wrap } from '../errors.js'
import type { Item, Normalizer } from '../types.js'
import { isBytes, loneSurrogate, Packer, utf8Length } from './packer.js'
import { isCollection, type Source, type Visitor, walk } from './source.js'

export interface ReadPlan {
  /** Present if the input is pairs. It gives a value as a string or bytes. */
  encodeValue: ((value: unknown, position: number) => unknown) | undefined
  /** Whether the result will need the entries as they were given. */
  keeps: boolean
  normalize: Normalizer | undefined
  post(command: Command): void
  /** Throws if the operation has failed meanwhile. */
  checkAlive(): void
}

/** The input by position, as it was given. */
export interface Originals {
  items: Item[]
  values: Item[]
}

export async function readInput(input: Source, plan: ReadPlan): Promise<Originals> {
  const { encodeValue, keeps, normalize } = plan
  const hasValues = encodeValue !== undefined
  const items = new Packer('item', (batch) => plan.post({ type: 'items', ...batch }))
  const values = new Packer('value', (batch) => plan.post({ type: 'values', ...batch }))
  const isOwnCopy = Array.isArray(input) && !hasValues
  const originals: Originals = { items: isOwnCopy && keeps ? (input as Item[]) : [], values: [] }
  // A generator may reuse its buffer, and the result must show what it held at the time.
  const copies = !isCollection(input)
  const keep = (entry: unknown): Item =>
    copies && isBytes(entry) ? Uint8Array.prototype.slice.call(entry) : (entry as Item)
  let count = 0

  const addItem: Visitor = (item) => {
    const position = count++
    if (keeps && !isOwnCopy) originals.items.push(keep(item))
    if (!normalize) return items.add(item)
    return items.add(normalized(normalize, item, position)) || position % 8 === 0
  }
  const addPair: Visitor = (pair) => {
    if (!Array.isArray(pair) || pair.length !== 2) {
      throw invalid(
        `The entry at position ${count} is not an [item, value] pair. In this operation the sender passes pairs.`,
      )
    }
    if (keeps) originals.values.push(keep(pair[1]))
    const value = encodeValue?.(pair[1], count)
    const isItemDue = addItem(pair[0])
    return values.add(value) || isItemDue
  }
  try {
    await walk(input, hasValues ? addPair : addItem, plan.checkAlive)
  } catch (error) {
    throw wrap(error, 'INVALID_INPUT', `Reading the input failed at position ${count}. See this error's cause.`)
  }
  items.flush()
  values.flush()
  return originals
}

let strictDecoder: TextDecoder | undefined

/** A rejected item becomes empty, which the core skips. One of another type is left to the packer. */
function normalized(normalizer: Normalizer, item: unknown, position: number): unknown {
  const text = isBytes(item) ? asText(item, position) : item
  if (typeof text !== 'string') return item
  if (text === '') return text
  if (utf8Length(text, 0, text.length) < 0) throw loneSurrogate('item', position)
  let result: unknown
  try {
    result = normalizer.apply(text)
  } catch (cause) {
    const message = `The normaliser threw at position ${position}. It should return null to skip an item.`
    throw new HushsetError('INVALID_INPUT', message, { cause })
  }
  // Bytes stay bytes, since a union gives them to the peer in the type that they came in.
  if (typeof result === 'string' && isBytes(item) && utf8Length(result, 0, result.length) >= 0)
    return new TextEncoder().encode(result)
  if (result === null || typeof result === 'string') return result ?? ''
  throw invalid(`The normaliser must return a string or null, and did not at position ${position}.`)
}

function asText(bytes: Uint8Array, position: number): string {
  strictDecoder ??= new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })
  try {
    return strictDecoder.decode(bytes)
  } catch {
    throw invalid(`The item at position ${position} is not UTF-8, so it cannot be normalised. Decode it first.`)
  }
}
