/** Turns the core's reports into results, in slices. */

import { decodeText, type Fields } from '../engine/fields.js'
import { forEachIndex } from '../turns.js'
import type { Item } from '../types.js'

/** As the core marks an input's positions. */
export const Mark = { none: 0, first: 1, repeat: 2 } as const

interface Matches {
  items: Item[]
  indices: number[]
  size: number
}

/** The core marks each input position: 0 for no match, 1 for a first spelling, 2 for a repeat. */
export async function readMatches(report: Fields, originals: Item[]): Promise<Partial<Matches>> {
  if (!report.has('marks')) return {}
  const marks = report.bytes('marks')
  // Exact sizes spare the garbage that growing arrays of this length would leave.
  const size = report.number('size')
  const items = new Array<Item>(size)
  const indices = new Array<number>(report.number('positions'))
  let [itemCount, indexCount] = [0, 0]
  await forEachIndex(marks.length, (position) => {
    if (marks[position] === Mark.none) return
    indices[indexCount++] = position
    if (marks[position] === Mark.first) items[itemCount++] = originals[position] as Item
  })
  return { items, indices, size }
}

export function readSize(report: Fields): { size?: number } {
  return report.has('size') ? { size: report.number('size') } : {}
}

export function readSums(report: Fields, hasColumns: boolean): { sum?: bigint | bigint[] } {
  if (!report.has('sum')) return {}
  const sums = [...new BigInt64Array(new Uint8Array(report.bytes('sum')).buffer)]
  return { sum: hasColumns ? sums : (sums[0] as bigint) }
}

export async function readIds(report: Fields): Promise<{ ids: Array<string | null>; universe: string[] }> {
  const [byMember, members] = [await hexIds(report.bytes('ids')), report.bytes('members')]
  const view = new DataView(members.buffer, members.byteOffset, members.length)
  const ids: Array<string | null> = []
  // A skipped position has a number past every member.
  await forEachIndex(members.length / 4, (position) => ids.push(byMember[view.getUint32(4 * position, true)] ?? null))
  return { ids, universe: await hexIds(report.bytes('universe')) }
}

/** The core sorts ids as little-endian numbers, so the last byte is written first. */
async function hexIds(bytes: Uint8Array): Promise<string[]> {
  const [ids, digits] = [[] as string[], new Uint8Array(32)]
  await forEachIndex(bytes.length / 16, (index) => {
    for (let digit = 0; digit < 32; digit++) {
      const byte = bytes[16 * index + 15 - (digit >> 1)] as number
      digits[digit] = '0123456789abcdef'.charCodeAt(digit & 1 ? byte & 15 : byte >> 4)
    }
    ids.push(decodeText(digits))
  })
  return ids
}

/** The peer's entries, each in the type that it was given in. */
export async function unpack(report: Fields): Promise<Item[]> {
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
