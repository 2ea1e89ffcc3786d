import type { Normalizer } from '../types.js'

const NON_ASCII = /[^\0-\x7f]/
/** Zero-width spaces and joiners, soft hyphens, direction marks, variation selectors and the like. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu
const NO_BREAK_SPACE = /[\u00a0\u2007\u202f]/g

export function isAscii(input: string): boolean {
  return !NON_ASCII.test(input)
}

export function clean(input: string): string {
  // Invisible characters go first, since one can keep a letter and its accent from composing.
  return (isAscii(input) ? input : input.replace(INVISIBLE, '').replace(NO_BREAK_SPACE, ' ').normalize('NFC')).trim()
}

/** Removes invisible characters, makes no-break spaces plain, composes accents (NFC) and trims. Letter case is kept. */
export const text: Normalizer = { name: 'text/1', apply: (input) => clean(input) || null }
