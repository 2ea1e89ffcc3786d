/** Amounts of money, read exactly. A column's decimal mark is settled by the amounts that allow only one. */

import { invalid } from '../../errors.js'
import type { Flags } from '../flags.js'

type Mark = NonNullable<Flags['decimal']>

/** The amount is `digits` × 10^−`places`. */
interface Decimal {
  digits: string
  places: number
}

/** What an amount is under each mark, and its currency's sign or code. */
type Readings = Record<Mark, Decimal | undefined> & { currency: string }

export const MAX_SCALE = 18

/** More decimal places than this are likelier a float's than anyone's intent. */
const USUAL_SCALE = 9

const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč`
/** Other capitals may be a multiplier, such as MIO. */
const CODES = new Set(Intl.supportedValuesOf('currency'))
const SHAPE = new RegExp(
  String.raw`^(?<open>\()? ?(?<sign>[-+])? ?(?<before>${CURRENCY})? ?(?<inner>[-+(])? ?(?<number>[\d.,](?:[\d.,' ]*[\d.,])?)(?:[eE](?<exponent>[-+]?\d{1,2}))? ?(?<after>${CURRENCY})? ?(?<last>-)? ?(?<close>\))?$`,
  'u',
)
/** How accounts write zero. */
const DASH = new RegExp(`^(?:${CURRENCY})? ?- ?(?:${CURRENCY})?$`, 'u')

/** Thousands go in threes, or as in India in twos before the last three. */
const grammar = (mark: string, separators: string): RegExp =>
  new RegExp(
    String.raw`^(?<whole>\d*|[1-9]\d{0,2}(?<gap>[${separators}])(?:(?:\d{3}\k<gap>)*|(?:\d\d\k<gap>)+)\d{3})(?:[${mark}](?<fraction>\d*))?$`,
  )
const GRAMMARS: Record<Mark, RegExp> = { point: grammar('.', ",' "), comma: grammar(',', ".' ") }

/** `isNumber` says that the file's format typed it so, and thus that its mark is a point and its exponent exact. */
function read(cell: string, isNumber: boolean): Readings | undefined {
  const written = cell
    .trim()
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\s+/g, ' ')
    .replace(/[\u2212\u2013]/g, '-')
    .replace(/\u2019/g, "'")
    .replace(/^'/, '')
  const zero = { digits: '0', places: 0 }
  if (written === '' || DASH.test(written)) return { point: zero, comma: zero, currency: '' }
  const {
    open,
    sign,
    before,
    inner,
    number = '',
    exponent = '0',
    after,
    last,
    close,
  } = written.match(SHAPE)?.groups ?? {}
  const signs = [open, sign, inner, last].filter(Boolean)
  const isBalanced = signs.includes('(') === (close !== undefined)
  // A spreadsheet that writes 1.23457E+11 or 1.23E+04 has thrown digits away. Programs write 1e+05 exactly.
  const decimals = number.match(/[.,](\d*)$/)?.[1]?.length ?? 0
  const isRounded = !isNumber && written.includes('E') && Number(exponent) > (decimals || 10)
  const currency = before ?? after ?? ''
  if (/^[A-Z]{3}$/.test(currency) && !CODES.has(currency)) return undefined
  if (!/\d/.test(number) || signs.length > 1 || !isBalanced || (before && after) || isRounded) return undefined
  const under = (mark: Mark): Decimal | undefined => {
    const { whole, fraction = '' } = number.match(GRAMMARS[mark])?.groups ?? {}
    if (whole === undefined) return undefined
    const places = fraction.length - Number(exponent)
    const digits = whole.replace(/\D/g, '') + fraction + '0'.repeat(Math.max(0, -places))
    return { digits: signs[0] && signs[0] !== '+' ? `-${digits}` : digits, places: Math.max(0, places) }
  }
  const point = under('point')
  return { point, comma: isNumber ? point : under('comma'), currency }
}

/** Gives nothing if it has more decimal places than `scale`, other than zeros. */
function scaled({ digits, places }: Decimal, scale: number): bigint | undefined {
  if (places <= scale) return BigInt(digits + '0'.repeat(scale - places))
  const unit = 10n ** BigInt(places - scale)
  return BigInt(digits) % unit === 0n ? BigInt(digits) / unit : undefined
}

export function decimalText(amount: bigint, scale: number): string {
  const digits = (amount < 0n ? -amount : amount).toString().padStart(scale + 1, '0')
  return `${amount < 0n ? '-' : ''}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`
}

/** The bounds of `--clamp`, and the decimal places that they are written with. */
export function readClamp(text: string): { places: number; at(scale: number): [bigint, bigint] } {
  const bounds = /^-?\d+(?:\.\d+)?,-?\d+(?:\.\d+)?$/.test(text)
    ? text.split(',').map((bound) => read(bound, true)?.point as Decimal)
    : undefined
  if (!bounds) throw invalid('--clamp must be two amounts, the lower first, as in 0,500.00.')
  const at = (scale: number): [bigint, bigint] => {
    const [least, most] = bounds.map((bound) => scaled(bound, scale))
    if (least === undefined || most === undefined) throw invalid(`--clamp has more than ${scale} decimal places.`)
    return [least, most]
  }
  return { places: Math.max(...bounds.map(({ places }) => places)), at }
}

interface Sighting {
  line: number
  cell: string
}

/** An amount under the point, and under the comma. */
export type Pending = [point: Decimal | undefined, comma: Decimal | undefined]

/** First `add` is given every cell, then `settle` is called, and then `amountOf`. */
export class AmountColumn {
  readonly #name: string
  readonly #stated: Mark | undefined
  readonly #proofs: Partial<Record<Mark, Sighting>> = {}
  readonly #places = { point: 0, comma: 0 }
  readonly #longest: Partial<Record<Mark, Sighting>> = {}
  #ambiguous: Sighting | undefined
  #currency: (Sighting & { currency: string }) | undefined
  #mark: Mark = 'point'

  constructor(name: string, stated: Mark | undefined) {
    this.#name = name
    this.#stated = stated
  }

  add(cell: string, isNumber: boolean, line: number): Pending {
    const here = { line, cell }
    const readings = cell.length > 100 ? undefined : read(cell, isNumber)
    if (!readings || !(readings.point ?? readings.comma)) {
      const advice = /\dE\+?\d/i.test(cell)
        ? 'Export the column with all its digits.'
        : 'Correct it, or leave it blank.'
      throw invalid(`${this.#quote(here)}, which is not an exact amount. ${advice}`)
    }
    const { point, comma, currency } = readings
    if (this.#stated && !readings[this.#stated])
      throw invalid(`${this.#quote(here)}, which does not fit --decimal ${this.#stated}.`)
    if (!point || !comma) this.#proofs[point ? 'point' : 'comma'] ??= here
    else if (point.places !== comma.places) this.#ambiguous ??= here
    if (currency) this.#currency ??= { ...here, currency }
    if (currency && this.#currency?.currency !== currency)
      throw this.#clash(this.#currency as Sighting, here, 'currency')
    if (this.#proofs.point && this.#proofs.comma)
      throw this.#clash(this.#proofs.point, this.#proofs.comma, 'decimal mark')
    for (const mark of ['point', 'comma'] as const) {
      const places = readings[mark]?.places ?? 0
      if (places > this.#places[mark]) [this.#places[mark], this.#longest[mark]] = [places, here]
      if (this.#places[mark] > MAX_SCALE)
        throw invalid(`${this.#quote(here)}, which has more than ${MAX_SCALE} decimal places.`)
    }
    return [point, comma]
  }

  /** Gives the most decimal places that an amount has. */
  settle(): number {
    const mark = this.#stated ?? (Object.keys(this.#proofs)[0] as Mark | undefined)
    if (!mark && this.#ambiguous) {
      throw invalid(
        `${this.#quote(this.#ambiguous)}, where the mark could be for decimals or for thousands. Pass --decimal point or --decimal comma.`,
      )
    }
    this.#mark = mark ?? 'point'
    return this.#places[this.#mark]
  }

  *warnings(): Generator<string> {
    const [longest, places] = [this.#longest[this.#mark], this.#places[this.#mark]]
    if (longest && places > USUAL_SCALE)
      yield `${this.#quote(longest)}, so every amount is read to ${places} decimal places, and large ones will not fit. Round it if that is not meant.`
  }

  amountOf([point, comma]: Pending, scale: number, position: number): bigint {
    const amount = scaled((this.#mark === 'point' ? point : comma) as Decimal, scale)
    if (amount !== undefined && amount === BigInt.asIntN(64, amount)) return amount
    const fault =
      amount === undefined
        ? `has more than the agreed ${scale} decimal places. Round it, or raise --scale`
        : `is too large for 64 bits at ${scale} decimal places`
    throw invalid(`The amount at position ${position} ${fault}.`)
  }

  #quote({ line, cell }: Sighting): string {
    return `Line ${line} has '${cell.slice(0, 40)}' in the column '${this.#name}'`
  }

  #clash(first: Sighting, second: Sighting, what: string): Error {
    return invalid(`${this.#quote(first)}, and line ${second.line} has '${second.cell}'. Use one ${what} throughout.`)
  }
}
