/** What every format's reader is given, what it gives, and how it refuses a file. */

import { HushsetError } from '../errors.js'
import type { Rows, TableOptions } from './types.js'

/** A file that can be read more than once. */
export interface ByteSource {
  /** Its extension hints at the format. */
  readonly name: string
  size(): Promise<number>
  /** Gives fewer bytes only at the end. */
  read(offset: number, length: number): Promise<Uint8Array>
}

/** Reads every row from the start, the header and any titles included. */
export type Grid = () => AsyncGenerator<Rows>

/** The longest line or row, in UTF-16 units. */
export const MAX_ROW = 4 << 20

/** As many as a spreadsheet has. */
export const MAX_COLUMNS = 16_384

export class Unreadable extends HushsetError {
  /** The option that would settle it. The command names its flag. */
  readonly remedy: keyof TableOptions | undefined

  constructor(message: string, remedy?: keyof TableOptions) {
    super('INVALID_INPUT', message)
    this.remedy = remedy
  }
}

export function tooLong(line: number, advice = ''): HushsetError {
  return new HushsetError('LIMIT_EXCEEDED', `Line ${line} is longer than ${MAX_ROW} characters.${advice}`)
}

export function tooWide(line: number): HushsetError {
  return new HushsetError('LIMIT_EXCEEDED', `Line ${line} has more than ${MAX_COLUMNS} columns.`)
}

export function isBlank(cell: string): boolean {
  const first = cell.charCodeAt(0)
  return !(first > 32 && first < 127) && !/[^\s\u200b]/.test(cell)
}

export function occurrences(text: string, character: string): number {
  let count = 0
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++
  return count
}

/** The first rows, by which a file's layout is judged. */
export async function sampleOf(grid: Grid, most = 200): Promise<Rows> {
  const sample: Rows = { cells: [], lines: [] }
  for await (const { cells, lines } of grid()) {
    const room = most - sample.cells.length
    sample.cells.push(...cells.slice(0, room))
    sample.lines.push(...lines.slice(0, room))
    if (sample.cells.length === most) break
  }
  return sample
}

/** The commonest number, and of those the largest. */
export function commonest(numbers: number[]): number {
  const share = (number: number): number => numbers.filter((other) => other === number).length
  return [...new Set(numbers)].sort((a, b) => share(b) - share(a) || b - a)[0] ?? 0
}
