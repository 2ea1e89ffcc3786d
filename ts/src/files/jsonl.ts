/** JSON Lines. An object's fields are columns, and those of a nested one are named with dots. */

import { isLosslessNumber, parse, stringify } from 'lossless-json'
import { isObject } from '../options.js'
import { fold } from './header.js'
import { type Grid, isBlank, MAX_COLUMNS, tooWide, Unreadable } from './source.js'
import { readLines, type Text } from './text.js'
import type { Rows } from './types.js'

/** A number that a float might not give back digit for digit. The exact parser is slower, so it is kept for those. */
const INEXACT = /(?:^|[:,[])\s*(?:-0|-?\d+[.eE]|-?\d{16})/
/** The column of lines that are not objects. */
const BARE = 'value'
const MAX_DEPTH = 64

function parseLine(text: string, line: number): unknown {
  try {
    return INEXACT.test(text) ? parse(text) : JSON.parse(text)
  } catch {
    const advice = /^\s*[[{]/.test(text) ? " Put each record whole on one line, as `jq -c '.[]'` does." : ''
    throw new Unreadable(`Line ${line} is not one JSON value.${advice}`, 'format')
  }
}

/** `header` gains each name as it is first met. */
export function jsonGrid(text: Text, header: string[]): Grid {
  const [exact, folded] = [new Map<string, number>(), new Map<string, number>()]

  /** Spellings of one name in different records share a column. Within one record they cannot. */
  function placeFor(name: string, row: string[], line: number): number {
    let place = exact.get(name)
    if (place === undefined) {
      place = folded.get(fold(name))
      if (place === undefined || row[place] !== undefined) place = header.push(name) - 1
      if (exact.size >= MAX_COLUMNS) throw tooWide(line)
      exact.set(name, place)
      folded.set(fold(name), place)
    }
    if (row[place] !== undefined) throw new Unreadable(`Line ${line} has two fields named '${name}'. Rename one.`)
    return place
  }

  function addRecord(record: unknown, line: number, rows: Required<Rows>): void {
    const [row, kinds] = [[] as string[], [] as Array<'number' | undefined>]
    const add = (name: string, value: unknown, depth: number): void => {
      if (depth > MAX_DEPTH) throw new Unreadable(`Line ${line} is nested more than ${MAX_DEPTH} deep.`)
      const isNumber = typeof value === 'number' || isLosslessNumber(value)
      if (isObject(value) && !isNumber && !Array.isArray(value)) {
        for (const field of Object.keys(value)) add(depth > 0 ? `${name}.${field}` : field, value[field], depth + 1)
        return
      }
      const place = placeFor(name, row, line)
      row[place] = Array.isArray(value) ? listText(value, line) : String(value ?? '')
      if (isNumber) kinds[place] = 'number'
    }
    add(BARE, record, 0)
    rows.cells.push(Array.from(row, (cell) => cell ?? ''))
    rows.lines.push(line)
    rows.kinds.push(kinds)
  }

  return async function* () {
    for await (const { cells, lines } of readLines(text)) {
      const rows: Required<Rows> = { cells: [], lines: [], kinds: [] }
      cells.forEach(([written = ''], index) => {
        if (isBlank(written)) return
        const line = lines[index] as number
        const value = parseLine(written.trim(), line)
        // A whole list of records on one line.
        const isList = Array.isArray(value) && value.every((entry) => isObject(entry) && !isLosslessNumber(entry))
        for (const record of isList ? value : [value]) addRecord(record, line, rows)
      })
      yield rows
    }
  }
}

function listText(list: unknown[], line: number): string {
  try {
    return stringify(list) as string
  } catch {
    throw new Unreadable(`Line ${line} has a list that is nested too deep to read.`)
  }
}
