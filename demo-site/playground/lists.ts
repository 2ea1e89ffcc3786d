/** The two editable lists: their samples, and how their lines are read. */

import type { Role } from 'hushset'
import { count } from '../ui/format.js'
import type { ListKind } from './types.js'

export const MAX_LINES = 1000
export const MAX_LINE_LENGTH = 200

export type Entry = string | [item: string, value: string | bigint | Record<string, bigint>]

const ITEMS: Record<Role, string[]> = {
  receiver: ['heron', 'otter', 'lynx', 'puffin', 'badger'],
  sender: ['otter', 'walrus', 'puffin', 'gecko', 'heron', 'tapir'],
}

interface Kind {
  hint: string
  /** The list's name in the code. */
  variable: string
  sampleValues?: Array<string | number>
  /** Throws what is wrong with the line. */
  read(line: string): Entry
}

function split(line: string): [string, string] {
  const [, item, value] = line.match(/^([^,\t]+?)\s*[,\t]\s*(.+)$/) ?? []
  if (item === undefined || value === undefined) throw new Error('needs an item, a comma and a value')
  return [item, value]
}

function wholeNumber(text: string): bigint {
  if (!/^[+-]?\d+$/.test(text)) throw new Error(`needs a whole number in plain digits, not “${text}”`)
  return BigInt(text)
}

/** A list whose numbers a circuit knows by this name. */
function named(name: string, sampleValues: number[]): Kind {
  const read = (line: string): Entry => [split(line)[0], { [name]: wholeNumber(split(line)[1]) }]
  return { hint: `Item, then a comma and a ${name} up to 10000`, variable: `${name}ByItem`, sampleValues, read }
}

export const KINDS: Record<ListKind, Kind> = {
  items: { hint: 'One item on each line', variable: 'list', read: (line) => line },
  texts: {
    hint: 'Item, then a comma and its value',
    variable: 'valueByItem',
    sampleValues: ['gold', 'silver', 'bronze', 'gold', 'platinum', 'silver'],
    read: split,
  },
  amounts: {
    hint: 'Item, then a comma and a whole number',
    variable: 'amountByItem',
    sampleValues: [120, 75, 40, 310, 15, 60],
    read: (line) => [split(line)[0], wholeNumber(split(line)[1])],
  },
  budgets: named('budget', [50, 100, 80, 60, 20]),
  prices: named('price', [120, 75, 40, 310, 15, 60]),
}

export function sampleList(role: Role, kind: ListKind): string {
  const values = KINDS[kind].sampleValues
  return ITEMS[role].map((name, at) => `${name}@example.com${values ? `, ${values[at]}` : ''}`).join('\n')
}

export function readList(text: string, role: Role, kind: ListKind): Entry[] {
  const entries = text.split('\n').flatMap((line, at) => {
    try {
      if (line.length > MAX_LINE_LENGTH) throw new Error(`is longer than ${MAX_LINE_LENGTH} characters`)
      return line.trim() ? [KINDS[kind].read(line.trim())] : []
    } catch (error) {
      throw new Error(`Line ${at + 1} of the ${role}’s list ${(error as Error).message}.`)
    }
  })
  if (entries.length === 0) throw new Error(`The ${role}’s list is empty. Add an item, or reset the lists.`)
  if (entries.length > MAX_LINES) throw new Error(`The ${role}’s list has more than ${count(MAX_LINES)} lines.`)
  return entries
}
