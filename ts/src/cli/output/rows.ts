/** Long results, a batch at a time. */

import { Mark } from '../../session/results.js'
import type { InputFile } from '../input/file.js'

const BATCH = 8192

export const toHex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex')

export function* inBatches<T>(list: T[]): Generator<T[]> {
  for (let start = 0; start < list.length; start += BATCH) yield list.slice(start, start + BATCH)
}

/** The matching rows, read again from the file. With `Mark.first` as `most`, only the first of each key. */
export async function* markedRows<T>(
  file: InputFile,
  marks: Uint8Array,
  most: number,
  shape: (row: string[], position: number) => T,
): AsyncGenerator<T[]> {
  for await (const { cells, first } of file.again()) {
    const kept: T[] = []
    cells.forEach((row, index) => {
      const mark = marks[first + index] ?? Mark.none
      if (mark !== Mark.none && mark <= most) kept.push(shape(row, first + index))
    })
    yield kept
  }
}
