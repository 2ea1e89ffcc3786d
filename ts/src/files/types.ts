/** The public types of `hushset/files`. */

export type Format = 'csv' | 'lines' | 'jsonl' | 'vcard' | 'xlsx'

/** Each is found from the file unless it is given. */
export interface TableOptions {
  /** The columns that you need. They identify the header, the delimiter and the sheet. */
  columns?: readonly string[] | undefined
  /** The header's line, or `false` if there is none. */
  headerLine?: number | false | undefined
  format?: Format | undefined
  delimiter?: string | undefined
  /** A label that `TextDecoder` knows. */
  encoding?: string | undefined
  sheet?: string | undefined
}

/** Some of a table's rows. Blank ones are left out. */
export interface Rows {
  /** Each row's cells, as text. Rows may differ in length. */
  cells: string[][]
  /** The line on which each row starts, counted from 1. */
  lines: number[]
  /** Where the format has types: which cells were numbers, and which were formulas saved with no result. */
  kinds?: Array<Array<'number' | 'formula' | undefined>>
}

/** Iterating it reads the file from the row after the header. */
export interface Table extends AsyncIterable<Rows> {
  readonly format: Format
  /** The names of the columns, if it has any. For JSON Lines, more may appear as it is read. */
  readonly header: readonly string[] | undefined
  /** The place in a row of each of the `columns` that were asked for. */
  readonly places: readonly number[]
  /** What was assumed so far, in words for the person who chose the file. */
  readonly notes: ReadonlySet<string>
}
