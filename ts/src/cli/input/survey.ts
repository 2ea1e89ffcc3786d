/** Watches the keys go by for signs that they will not match as their owner expects. */

import { isBlank } from '../../files/source.js'
import type { Normalizer } from '../../types.js'
import { count, plural } from '../terminal.js'

const SAMPLE = 1000
/** No address or number is longer, and the patterns below take time with the square of a cell's length. */
const LONGEST_TRIED = 320
const EMAIL = /^\s*[^\s@]+@[^\s@]+\.[^\s@]+\s*$/
const PHONE = /^\s*(?:\(?\+\d[\d ().-]{7,20}|\(?\d{3}\)?[ .-] ?\d{3}[ .-]\d{4}|\(?0\d{1,4}\)?(?:[ /]\d{2,8}){1,4})\s*$/
const PHONE_HEADING = /phone|mobil|\b(?:tel|cell|msisdn)\b/i
const SPOILT_NUMBER = /^\s*-?\d(?:(?:[.,]\d+)?E\+\d+\s*|\d*\.0)$/i
const PLACEHOLDER = /^(?:null|nil|none|nan|n\/?a|\\N|-+|\?|#N\/A|#[A-Z/0]+[!?])$/i
/** More than this share of the rows skipped is worth a warning. */
const MANY = 0.1

type Sign =
  'scientific' | 'float' | 'placeholder' | 'rejected' | 'blank' | 'partial' | 'short' | 'noValue' | 'lostValue'

/** Of its first cells that are not blank: how many were `seen`, and how many look like each kind. */
interface Column {
  name: string
  normalizer: string
  seen: number
  email: number
  phone: number
}

export class Survey {
  readonly #columns: Column[]
  readonly #signs = new Map<Sign, { rows: number; line: number }>()

  constructor(names: string[], normalizers: Normalizer[]) {
    this.#columns = names.map((name, index) => ({
      name,
      normalizer: normalizers[index]?.name ?? '',
      seen: 0,
      email: 0,
      phone: 0,
    }))
  }

  note(sign: Sign, line: number): void {
    const seen = this.#signs.get(sign)
    if (seen) seen.rows++
    else this.#signs.set(sign, { rows: 1, line })
  }

  add(cells: string[], key: string | null, line: number): void {
    if (!key) this.note(key === null ? 'rejected' : 'blank', line)
    else if (cells.length > 1 && cells.some(isBlank)) this.note('partial', line)
    for (let index = 0; index < cells.length; index++)
      this.#addCell(cells[index] as string, this.#columns[index] as Column, line)
  }

  #addCell(cell: string, column: Column, line: number): void {
    // Most keys start with a letter and are long, and then none of these is tried.
    if (cell.length > LONGEST_TRIED) return
    if (cell.charCodeAt(0) <= 57 && SPOILT_NUMBER.test(cell))
      this.note(cell.endsWith('.0') ? 'float' : 'scientific', line)
    else if (cell.length < 8 && PLACEHOLDER.test(cell)) this.note('placeholder', line)
    if (column.seen === SAMPLE || isBlank(cell)) return
    column.seen++
    column.email += Number(EMAIL.test(cell))
    column.phone += Number(PHONE.test(cell) || (PHONE_HEADING.test(column.name) && /\d{3}/.test(cell)))
  }

  *warnings(rows: number): Generator<string> {
    if (rows === 0) yield 'It has no rows, so nothing will match.'
    for (const column of this.#columns) {
      for (const [kind, plurally] of [
        ['email', 'e-mail addresses'],
        ['phone', 'phone numbers'],
      ] as const) {
        if (2 * column[kind] <= column.seen || column.normalizer.startsWith(kind)) continue
        yield `The column '${column.name}' looks like ${plurally}. Pass --normalize ${kind} on both sides, or two spellings of one will not match.`
      }
    }
    const isPhone = this.#columns.some(({ normalizer }) => normalizer.startsWith('phone'))
    const meanings: Record<Sign, string> = {
      scientific:
        'a key in scientific notation. A spreadsheet has dropped its digits, so it may match wrongly. Export the column as text.',
      float: "a key that ends in '.0', which will not match the same number without it.",
      placeholder:
        'a key such as NULL or #N/A, which stands for no value. Unless it is skipped, it matches the same word at the peer.',
      rejected: `a key that the normaliser rejects. Check --key and --normalize.${isPhone ? ' A number with no country code needs --region.' : ''}`,
      blank: 'no key. Check --key.',
      partial: "a blank in part of the key, which matches only a blank in the peer's.",
      short: 'fewer cells than the header. The missing ones were read as blank.',
      noValue: 'a blank amount, which counts as zero.',
      lostValue: 'an amount but no usable key, so the amount is left out.',
    }
    for (const [sign, seen] of this.#signs) {
      if ((sign === 'rejected' || sign === 'blank') && seen.rows <= MANY * rows) continue
      if (sign === 'blank' && seen.rows === 1 && rows > 1) continue
      yield `${count(seen.rows)} of ${plural(rows, 'row')}, from line ${seen.line}, ${seen.rows === 1 ? 'has' : 'have'} ${meanings[sign]}`
    }
  }
}
