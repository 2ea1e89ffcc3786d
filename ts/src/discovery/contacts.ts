/** Reads a client's contacts, and numbers the distinct ones. */

import { HushsetError, invalid } from '../errors.js'
import { type Loaded, readInput } from '../input/read.js'
import type { Source } from '../input/source.js'
import type { Scope } from '../scope.js'
import type { Item, Normalizer } from '../types.js'

/** The most contacts in one `find`, with repeats or padding. */
export const MAX_CONTACTS = 1 << 20

/** As the core's limit. */
const MAX_ITEM = 65_535

export interface Contacts {
  /** By position, as they were given. */
  originals: Item[]
  /** The member at each position, or −1 where it was skipped. */
  memberAt: number[]
  /** The distinct items, normalised, in order of first appearance. */
  members: Uint8Array[]
  skipped: number
}

export async function readContacts(input: Source, normalize: Normalizer | undefined, scope: Scope): Promise<Contacts> {
  const contacts: Contacts = { originals: [], memberAt: [], members: [], skipped: 0 }
  const { memberAt, members } = contacts
  const numbers = new Map<string, number>()
  const post = (batch: Loaded): void => {
    if (memberAt.length + batch.lengths.length > MAX_CONTACTS)
      throw new HushsetError('LIMIT_EXCEEDED', `find takes at most ${MAX_CONTACTS} contacts. Split the input.`)
    let [bytes, end] = [batch.bytes.slice(), 0]
    for (const length of batch.lengths) {
      if (length > MAX_ITEM) {
        throw new HushsetError(
          'LIMIT_EXCEEDED',
          `The item at position ${memberAt.length} is longer than ${MAX_ITEM} bytes. Shorten it.`,
        )
      }
      const item = bytes.subarray(end, end + length)
      const key: string = Reflect.apply(String.fromCharCode, undefined, item)
      end += length
      if (length === 0) contacts.skipped++
      else if (!numbers.has(key)) numbers.set(key, members.push(item) - 1)
      memberAt.push(numbers.get(key) ?? -1)
    }
  }
  const plan = { encodeValue: undefined, keeps: true, normalize, post, checkAlive: scope.check }
  contacts.originals = (await readInput(input, plan)).items
  return contacts
}

/** A dummy is the empty item, which no directory holds. Once blinded, it is as uniform as any other. */
export function padded(members: Uint8Array[], padTo = members.length): Uint8Array[] {
  if (padTo < members.length)
    throw invalid(`padTo is ${padTo}, but the input has ${members.length} distinct items. Raise padTo.`)
  return members.concat(new Array(padTo - members.length).fill(new Uint8Array()))
}
