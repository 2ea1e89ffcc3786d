/** Reads a caller's input into the core: checked, normalised and packed. */

import type { Batch } from '../engine/types.js'
import { HushsetError, invalid, wrap } from '../errors.js'
import type { Item, Normalizer } from '../types.js'
import { isBytes, loneSurrogate, Packer } from './packer.js'
import { isCollection, type Source, type Visitor, walk } from './source.js'

/** A batch of values follows the batch of their items, and is as long. */
export type Loaded = { type: 'items' | 'values' } & Batch

export interface ReadPlan {
  /** Present if the input is pairs. It gives a value as a string or bytes. */
  encodeValue: ((value: unknown, position: number) => unknown) | undefined
  /** Whether the input may be items instead, in which case its first entry decides. */
  arePairsOptional?: boolean
  /** Whether the result will need the entries as they were given. */
  keeps: boolean
  normalize: Normalizer | undefined
  post(batch: Loaded): void
  /** Awaited between slices of the input, and after the last. */
  pace?: (() => Promise<void>) | undefined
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
  const flush = (): void => {
    items.flush()
    values.flush()
  }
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
    items.add(normalize ? normalized(normalize, item, position) : item)
    if (!items.isFull() && !values.isFull()) return normalize !== undefined && position % 8 === 0
    flush()
    return true
  }
  const addPair: Visitor = (pair) => {
    if (!Array.isArray(pair) || pair.length !== 2) {
      const reason = plan.arePairsOptional
        ? 'The first entry is one, so all must be.'
        : 'In this operation this party passes pairs.'
      throw invalid(`The entry at position ${count} is not an [item, value] pair. ${reason}`)
    }
    if (keeps) originals.values.push(keep(pair[1]))
    values.add(encodeValue?.(pair[1], count))
    return addItem(pair[0])
  }
  let add = hasValues ? addPair : addItem
  const addEither: Visitor = (entry) => {
    if (count === 0 && !Array.isArray(entry)) add = addItem
    return add(entry)
  }
  try {
    await walk(input, plan.arePairsOptional ? addEither : add, plan.checkAlive, plan.pace)
  } catch (error) {
    throw wrap(error, 'INVALID_INPUT', `Reading the input failed at position ${count}. See this error's cause.`)
  }
  flush()
  await plan.pace?.()
  return originals
}

const LONE_SURROGATE = /\p{Surrogate}/u

let strictDecoder: TextDecoder | undefined

/** A rejected item becomes empty, which the core skips. One of another type is left to the packer. */
function normalized(normalizer: Normalizer, item: unknown, position: number): unknown {
  const text = isBytes(item) ? asText(item, position) : item
  if (typeof text !== 'string') return item
  if (text === '') return text
  if (LONE_SURROGATE.test(text)) throw loneSurrogate('item', position)
  let result: unknown
  try {
    result = normalizer.apply(text)
  } catch (cause) {
    const message = `The normaliser threw at position ${position}. It should return null to skip an item.`
    throw new HushsetError('INVALID_INPUT', message, { cause })
  }
  // Bytes stay bytes, since a union gives them to the peer in the type that they came in.
  if (typeof result === 'string' && isBytes(item) && !LONE_SURROGATE.test(result))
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
