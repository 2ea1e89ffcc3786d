/** What the playground needs to know about an operation. */

import type { Circuit, Role, Stats } from 'hushset'

/** What each line of a list holds: an item, or an item with a text or a whole number, bare or named for a circuit. */
export type ListKind = 'items' | 'texts' | 'amounts' | 'budgets' | 'prices'

/** Every field that a party may get. */
export interface Result {
  stats: Stats
  items?: string[]
  values?: string[]
  size?: number
  sum?: bigint
  reached?: boolean
  /** The outputs of the sample circuit. */
  isReleased?: boolean
  total?: bigint
  ids?: Array<string | null>
  universe?: string[]
  shares?: Uint8Array[]
}

/** One region of the picture: how much of it a party sees, and the word to write on it. */
export type Region = [sight: 'revealed' | 'summary' | 'hidden', word: string]

export interface Knowledge {
  text: string
  common: Region
  /** The items that only the peer holds. */
  others?: Region
}

/** An option that both parties pass. The first choice is the default, and is left out of the call. */
export interface Setting {
  name: string
  label: string
  choices: Array<string | number | boolean>
}

export type Options = Record<string, string | number | boolean>

export interface Operation {
  /** The session's method, and the page's hash. */
  name: string
  question: string
  example: string
  /** `items` where it is not given. */
  lists?: Partial<Record<Role, ListKind>>
  settings: Setting[]
  /** Options that it always needs. */
  options?: Options
  /** For `compute`, with the code that builds it. */
  circuit?: { value: Circuit; code: string }
  /** What changes when an option is chosen, by that option's name. */
  learnsWith?: Record<string, Operation['learns']>
  /** `both` is what the sender learns with `reveal: 'both'`, if that is not what the receiver does. */
  learns: { receiver: Knowledge; sender?: Knowledge; both?: Knowledge }
}
