/** Turns the core's reports into results, in slices. */

import { decodeText, type Fields } from '../engine/fields.js'
import type { Originals } from '../input/read.js'
import { Turn } from '../turns.js'
import type { Item } from '../types.js'

const STRIDE = 1024

/** Calls `visit` for each index below `count`, without holding the thread. */
async function forEachIndex(count: number, visit: (index: number) => void): Promise<void> {
  const turn = new Turn()
  for (let start = 0; start < count; start += STRIDE) {
    if (turn.isOver()) await turn.next()
    for (let index = start, end = Math.min(count, start + STRIDE); index < end; index++) visit(index)
  }
}

interface Matches {
  items: Item[]
  indices: number[]
  size: number
  values?: Item[]
}

/** The core marks each input position: 0 for no match, 1 for a first spelling, 2 for a repeat. */
export async function readMatches(report: Fields, originals: Originals, hasValues: boolean): Promise<Matches> {
  const marks = report.bytes('marks')
  // Exact sizes spare the garbage that growing arrays of this length would leave.
  const size = report.number('size')
  const [items, values] = [new Array<Item>(size), new Array<Item>(hasValues ? size : 0)]
  const indices = new Array<number>(report.number('positions'))
  let [itemCount, indexCount] = [0, 0]
  await forEachIndex(marks.length, (position) => {
    if (marks[position] === 0) return
    indices[indexCount++] = position
    if (marks[position] !== 1) return
    if (hasValues) values[itemCount] = originals.values[position] as Item
    items[itemCount++] = originals.items[position] as Item
  })
  const matches = { items, indices, size }
  if (report.has('lengths')) return { ...matches, values: await unpack(report) }
  return hasValues ? { ...matches, values } : matches
}

/** The peer's entries, each in the type that it was given in. */
async function unpack(report: Fields): Promise<Item[]> {
  const [bytes, lengths, isText] = [report.bytes('bytes'), report.bytes('lengths'), report.bytes('isText')]
  const view = new DataView(lengths.buffer, lengths.byteOffset, lengths.length)
  const entries: Item[] = []
  let end = 0
  await forEachIndex(isText.length, (index) => {
    const start = end
    end += view.getUint32(4 * index, true)
    const entry = bytes.subarray(start, end)
    entries.push(isText[index] ? decodeText(entry) : new Uint8Array(entry))
  })
  return entries
}
