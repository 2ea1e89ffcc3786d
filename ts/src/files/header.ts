/** Finds a table's header among its first rows, below any titles, and its columns by name. */

import { clean } from '../normalize/text.js'
import { commonest, isBlank, Unreadable } from './source.js'
import type { Rows } from './types.js'

const MOST_TITLE_ROWS = 50
const MOST_NAMES_LISTED = 60
const MOST_HEADING_LENGTH = 60
const NOUN =
  '(?:e-?mails?|phones?|mobile|address(?:es)?|names?|numbers?|ids?|keys?|items?|values?|codes?|customers?|users?|skus?|hash(?:es)?|domains?)'
/** Other words must stand apart from the noun, or 'David' would be a kind of id. */
const USUAL_HEADING = new RegExp(
  String.raw`^(?:[\p{L}.]+[ _-]){0,2}(?:${NOUN}|account|client|contact|member|order|product|tele)?${NOUN}$`,
  'u',
)

/** A name without what its writer does not see or mean: case, and stray spaces. */
export const fold = (name: string): string => clean(name).replace(/\s+/g, ' ').toLowerCase()

export const isUsualHeading = (cell: string): boolean =>
  cell.length <= MOST_HEADING_LENGTH && USUAL_HEADING.test(fold(cell))

export function hasColumns(row: readonly string[], columns: readonly string[]): boolean {
  const names = row.map(fold)
  return columns.every((column) => names.includes(fold(column)))
}

export function listNames(names: readonly string[]): string {
  const listed = names.filter((name) => !isBlank(name)).map((name) => `'${clean(name).slice(0, 80)}'`)
  const more = listed.length - MOST_NAMES_LISTED
  return listed.slice(0, MOST_NAMES_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

/** Of two names that differ only in case, the exact one is taken. */
export function placeOf(header: readonly string[], column: string): number {
  const alike = header.flatMap((name, place) => (fold(name) === fold(column) ? [place] : []))
  const found = alike.length > 1 ? alike.filter((place) => clean(header[place] as string) === clean(column)) : alike
  if (found.length === 1) return found[0] as number
  if (alike.length > 1) {
    throw new Unreadable(
      `Columns ${alike.map((place) => place + 1).join(' and ')} are both named '${column}'. Rename one.`,
    )
  }
  throw new Unreadable(`There is no column '${column}'. The columns are ${listNames(header)}.`, 'headerLine')
}

const filled = (row: readonly string[] = []): number => row.filter((cell) => !isBlank(cell)).length

export const looksLikeData = (cell: string): boolean => /@|\d\d|^\W*\d/.test(cell)

/** How many columns most rows use. */
export const usualWidth = ({ cells }: Rows): number => commonest(cells.map(filled))

/** The first row that is too full to be a title, or for a single column the first of all. */
function firstFullRow(sample: Rows): number {
  const width = usualWidth(sample)
  return Math.max(
    0,
    sample.cells.findIndex((row) => width === 1 || (filled(row) > 1 && 2 * filled(row) > width)),
  )
}

/** The number in the sample of the row that names these columns, or of the likeliest header if none does. */
export function headerWith(sample: Rows, columns: readonly string[]): number {
  const { cells, lines } = sample
  const isWide = usualWidth(sample) > 1
  // A row of data may hold a column's name too. It would follow a row as full as itself, with no gap.
  const continues = (index: number): boolean =>
    isWide &&
    lines[index - 1] === (lines[index] as number) - 1 &&
    filled(cells[index - 1]) >= filled(cells[index]) &&
    filled(cells[index]) > 1
  const named = cells.slice(0, MOST_TITLE_ROWS + 1).flatMap((row, index) => (hasColumns(row, columns) ? [index] : []))
  const isPreamble = (row: string[]): boolean => filled(row) < 2 || row.some(looksLikeData)
  const followsPreamble = (index: number): boolean =>
    /^\s*#|:\s*$/.test(cells[index - 1]?.[0] ?? '') || cells.slice(0, index).every(isPreamble)
  const isPlausible = (index: number): boolean =>
    !continues(index) || (followsPreamble(index) && !cells[index]?.some(looksLikeData))
  const headers = named.filter(isPlausible)
  const widest = headers.find((index) => filled(cells[index]) > 1)
  const first = firstFullRow(sample)
  // A lone cell below a full row is a short row of data.
  return widest ?? headers.find((index) => !isWide || index <= first) ?? first
}

/**
 * The number of the header's row when no column is asked for, or −1 if there is none. `isList` says that the
 * file's type has no header as a rule.
 */
export function guessHeader(sample: Rows, isList: boolean): number {
  if (usualWidth(sample) > 1) return firstFullRow(sample)
  const items = sample.cells.map((row) => clean(row.find((cell) => !isBlank(cell)) ?? ''))
  const dataFollows = (index: number): boolean =>
    2 * items.slice(index + 1).filter(looksLikeData).length > items.length - index - 1
  const isHeading = (item: string, index: number): boolean =>
    isUsualHeading(item) && (dataFollows(index) || (index === 0 && !isList))
  const leading = items.slice(0, 10)
  const firstItem = leading.findIndex((item) => looksLikeData(item) && !/\p{L}{3} /u.test(item))
  const heading = leading.slice(0, firstItem < 0 ? undefined : firstItem).findLastIndex(isHeading)
  const [first = '', second = ''] = items
  const shape = (item: string): string => item.replace(/\p{L}+/gu, 'a').replace(/\d+/g, '9')
  // A lone word with no gap below it is as likely an item as a title.
  const isTitle = (item: string, index: number): boolean =>
    /[\s#:=]|--/.test(item) || isUsualHeading(item) || sample.lines[index + 1] !== (sample.lines[index] as number) + 1
  if (!items.slice(0, Math.max(0, heading)).every(isTitle))
    throw new Unreadable(`Line ${sample.lines[heading]} could be a heading below a title, or an item.`, 'headerLine')
  if (heading >= 0 || isList || items.length === 0) return heading
  if (looksLikeData(first) || (/\d/.test(first) && shape(first) === shape(second))) return -1
  if (dataFollows(0)) return 0
  throw new Unreadable(`Line ${sample.lines[0]} could be a heading, or the first item.`, 'columns')
}
