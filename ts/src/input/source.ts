/** Walks any kind of input in short slices, and notices one that has already been used up. */

import { ignore, invalid, wrap } from '../errors.js'
import { isObject } from '../options.js'
import { Turn } from '../turns.js'
import { isBytes } from './packer.js'

/** Iterators and streams that an operation has read from. */
const usedUp = new WeakSet<object>()
/** Other iterables that have given at least one entry. */
const fruitful = new WeakSet<object>()

const snapshots = new WeakMap<unknown[], WeakRef<unknown[]>>()

const USED_UP =
  'This iterator or stream has already been read, so it would match nothing. Pass an array, or make a new one for each operation.'

/** Takes an entry, and says whether enough work has passed to look at the clock. */
export type Visitor = (entry: unknown) => boolean

/** A copy of an array, or the iterator of anything else. */
export type Source = unknown[] | { input: Record<PropertyKey, unknown>; iterator: object; isAsync: boolean }

/** `pace` is awaited between slices, so that a slow consumer can hold the input back. */
export async function walk(
  source: Source,
  visit: Visitor,
  checkAlive: () => void,
  pace?: () => Promise<void>,
): Promise<void> {
  const turn = new Turn()
  const pause = async (): Promise<void> => {
    await pace?.()
    await turn.next()
    checkAlive()
  }
  await pause()
  if (Array.isArray(source)) {
    for (let next = 0; next < source.length; await pause()) next = walkArray(source, next, visit, turn)
    return
  }
  const { input, iterator, isAsync } = source
  let count = 0
  if (isAsync) {
    for await (const entry of { [Symbol.asyncIterator]: () => iterator as AsyncIterator<unknown> }) {
      checkAlive()
      count++
      if ((visit(entry) || count % 64 === 0) && turn.isOver()) await pause()
    }
  } else {
    for (const entry of { [Symbol.iterator]: () => iterator as Iterator<unknown> }) {
      count++
      if ((visit(entry) || count % 64 === 0) && turn.isOver()) await pause()
    }
  }
  // An iterable may wrap an iterator that we cannot see. Only a collection can be trusted to be empty.
  if (isCollection(source)) return
  if (count > 0) fruitful.add(input)
  else if (fruitful.has(input)) throw invalid(USED_UP)
}

/** Whether the entries all exist at once, and are not made as they are read. */
export function isCollection(source: Source): boolean {
  return Array.isArray(source) || source.input instanceof Set || source.input instanceof Map
}

export function knownLength(source: Source): number | undefined {
  if (Array.isArray(source)) return source.length
  return isCollection(source) ? (source.input.size as number) : undefined
}

/** Closes an iterator or stream that an operation has finished with, perhaps without reading it. */
export function release(source: Source): void {
  if (Array.isArray(source)) return
  const close = async (): Promise<unknown> => {
    if (isNodeStream(source.input) && !source.input.readableEnded) source.input.destroy()
    return await (source.iterator as AsyncIterator<unknown>).return?.()
  }
  close().catch(ignore)
}

function isNodeStream(
  input: object,
): input is { destroy(): void; on(event: 'error', listener: () => void): void; readableEnded: boolean } {
  return 'pipe' in input && 'destroy' in input && 'on' in input
}

/** Gives the index at which the turn ended. */
function walkArray(entries: unknown[], start: number, visit: Visitor, turn: Turn): number {
  let index = start
  while (index < entries.length) if (visit(entries[index++]) && turn.isOver()) break
  return index
}

/** A server's sessions that wait with one array share one copy of it, for as long as it is unchanged. */
function snapshotOf(input: unknown[]): unknown[] {
  let snapshot = snapshots.get(input)?.deref()
  if (snapshot?.length !== input.length || snapshot.findIndex((entry, index) => entry !== input[index]) >= 0) {
    snapshot = input.slice()
    // Some edge runtimes have none.
    if (globalThis.WeakRef) snapshots.set(input, new WeakRef(snapshot))
  }
  return snapshot
}

/**
 * Takes hold of the input. This must happen in the caller's own tick: an array could change later,
 * and a line reader drops the lines that arrive before it has an iterator.
 */
export function claim(input: unknown): Source {
  if (Array.isArray(input)) return snapshotOf(input)
  if (typeof input === 'string' || input instanceof String || isBytes(input)) {
    throw invalid('The input is a single item. Pass a list, such as [item].')
  }
  const source = isObject(input) ? input : {}
  const isWebStream = typeof source.getReader === 'function'
  const hasEnded = source.readableEnded === true || source.closed === true
  if (usedUp.has(source) || hasEnded || (isWebStream && source.locked === true)) throw invalid(USED_UP)
  const isAsync = isWebStream || !(Symbol.iterator in source)
  const open = isWebStream ? readWebStream : source[isAsync ? Symbol.asyncIterator : Symbol.iterator]
  if (typeof open !== 'function') {
    const advice =
      typeof source.then === 'function' ? 'Await it first.' : 'Pass an array, an iterable or an async iterable.'
    throw invalid(`The input cannot be iterated. ${advice}`)
  }
  let iterator: object
  try {
    iterator = open.call(source) as object
  } catch (error) {
    throw wrap(error, 'INVALID_INPUT', "The input could not be opened. See this error's cause.")
  }
  if (usedUp.has(iterator)) throw invalid(USED_UP)
  usedUp.add(iterator)
  if (isWebStream || isNodeStream(source)) usedUp.add(source)
  // Its iterator will report the error, but listens only once reading starts.
  if (isNodeStream(source)) source.on('error', ignore)
  return { input: source, iterator, isAsync }
}

/** Not every browser can iterate a stream by itself. */
function readWebStream(this: ReadableStream<unknown>): AsyncIterator<unknown> {
  const reader = this.getReader()
  return {
    next: () => reader.read(),
    async return() {
      await reader.cancel()
      return { done: true, value: undefined }
    },
  }
}
