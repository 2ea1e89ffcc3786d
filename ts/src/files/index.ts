/** `hushset/files`: tables from files as people save them. The command reads its input with this. */

import { invalid } from '../errors.js'
import { aString, checkOptions, oneOf, rule } from '../options.js'
import { FORMATS } from './format.js'
import { openTable } from './table.js'
import type { Table, TableOptions } from './types.js'

export type * from './types.js'

const RULES = {
  columns: rule('a list of names', (value) => Array.isArray(value) && value.every((name) => typeof name === 'string')),
  headerLine: rule('a line number, or false', (line) => line === false || (Number.isInteger(line) && Number(line) > 0)),
  format: oneOf(...FORMATS),
  delimiter: aString,
  encoding: aString,
  sheet: aString,
}

/** Opens a `File` or `Blob`. It is read in pieces, so it may be larger than memory. */
export async function readTable(file: Blob, options: TableOptions = {}): Promise<Table> {
  checkOptions(options, RULES, 'readTable')
  if (typeof file?.slice !== 'function' || typeof file.arrayBuffer !== 'function') {
    throw invalid('readTable needs a File or a Blob. For bytes or text, pass new Blob([content]).')
  }
  const source = {
    name: (file as Partial<File>).name ?? '',
    size: async () => file.size,
    read: async (offset: number, length: number) =>
      new Uint8Array(await file.slice(offset, offset + length).arrayBuffer()),
  }
  return await openTable(source, options)
}
