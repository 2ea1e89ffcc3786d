/** A row's key: its cells, each normalised, and joined so that no two lists of cells give one key. */

import { invalid } from '../../errors.js'
import { isBlank } from '../../files/source.js'
import { email } from '../../normalize/email.js'
import { text } from '../../normalize/text.js'
import type { Item, Normalizer } from '../../types.js'
import { type Flags, refuseFlags } from '../flags.js'

/** The normalisers' names must fit in the handshake together. */
const MAX_KEY_COLUMNS = 8

const none: Normalizer = { name: 'none', apply: (cell) => cell }

async function normalizerNamed(name: string, region: string | undefined): Promise<Normalizer> {
  if (name === 'phone') return (await import('../../normalize/phone.js')).phone({ region })
  const found = [none, text, email].find((normalizer) => normalizer.name.split('/')[0] === name)
  if (!found) throw invalid(`--normalize must be none, text, email or phone, not '${name}'.`)
  return found
}

/** One for each of the key's columns. */
export async function normalizersFor(flags: Flags): Promise<Normalizer[]> {
  const [columns, names] = [flags.key?.length ?? 1, flags.normalize ?? ['text']]
  if (columns > MAX_KEY_COLUMNS) throw invalid(`A key has at most ${MAX_KEY_COLUMNS} columns.`)
  if (names.length > 1 && names.length !== columns)
    throw invalid('Give --normalize one name, or one for each column of --key.')
  if (!names.includes('phone')) refuseFlags(flags, ['region'], 'applies only with --normalize phone.')
  return await Promise.all(
    Array.from({ length: columns }, (_, index) => normalizerNamed(names[index % names.length] as string, flags.region)),
  )
}

/** For the handshake, once the keys are made: it has the right name, and does nothing more. */
export function namedOnly(name: string): Normalizer | undefined {
  return name === 'none' ? undefined : { name, apply: (key) => key }
}

/** A spreadsheet writes `="007"` to keep the zeros. */
export function unwrapped(cell: string): string {
  return cell.charCodeAt(0) === 61 && /^="[^"]*"$/.test(cell) ? cell.slice(2, -1) : cell
}

const partOf = (cell: string, normalizer: Normalizer): string | null =>
  normalizer.apply(cell) ?? (isBlank(cell) ? '' : null)

/** Gives '' if every cell is blank, and `null` if a normaliser rejects one that is not. */
export function keyOf(cells: string[], normalizers: Normalizer[]): string | null {
  if (cells.length === 1) return partOf(cells[0] as string, normalizers[0] as Normalizer)
  const parts = cells.map((cell, index) => partOf(cell, normalizers[index] as Normalizer))
  return parts.includes(null) ? null : parts.some(Boolean) ? joinCells(parts as string[]) : ''
}

/** Several cells travel as a JSON array, which a program on the other side can make too. */
export function joinCells(cells: string[]): string {
  return cells.length === 1 ? (cells[0] as string) : JSON.stringify(cells)
}

/** The reverse, for the peer's text. What is not such an array stays whole, in the first cell, and bytes become hex. */
export function splitCells(item: Item, count: number): string[] {
  const whole = typeof item === 'string' ? item : Buffer.from(item).toString('hex')
  try {
    const cells: unknown = count > 1 && JSON.parse(whole)
    if (Array.isArray(cells) && cells.length === count && cells.every((cell) => typeof cell === 'string')) return cells
  } catch {
    // It stays whole.
  }
  return Array.from({ length: count }, (_, index) => (index === 0 ? whole : ''))
}
