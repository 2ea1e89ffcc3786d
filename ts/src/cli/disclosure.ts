/** One line on what each side will learn. docs/security.md has the whole table. */

import type { Role } from '../types.js'
import type { Flags } from './flags.js'
import type { Operation } from './party.js'
import { count } from './terminal.js'

const COMMON = 'which keys are common'
const SIZE = 'how many keys are common'

/** What a party learns besides the other's size, or '' if nothing. */
export function learnedBy(role: Role, operation: Operation, flags: Flags): string {
  const { reveal = 'receiver', epsilon, hideSize, atLeast = 0, thenIntersect } = flags
  const [isTold, noisy] = [reveal === role || reveal === 'both', epsilon === undefined ? '' : ', with noise']
  const told = (what: string): string => (isTold ? what : '')
  const reached = `whether at least ${count(atLeast)} keys are common`
  const showsSize = !hideSize && epsilon === undefined && (isTold || role === 'receiver')
  const facts: Record<Operation, string[]> = {
    intersect: [told(COMMON)],
    lookup: [told(COMMON), role === 'receiver' ? "the sender's values for them" : ''],
    cardinality: [told(SIZE + noisy)],
    sum: [showsSize ? SIZE : '', told(`the sum of the sender's amounts over the common keys${noisy}`)],
    threshold: thenIntersect ? [reached, told('if so which')] : [told(reached)],
    union: [told("the other's keys that it lacks")],
    privateId: ["random ids for its own keys and for the union's", SIZE],
    shares: ['random shares of the common keys', told(SIZE)],
  }
  return facts[operation].filter(Boolean).join(', and ')
}

/** `who` names the receiver, then the sender. `isSplit` says that buckets are needed. */
export function disclosure(operation: Operation, flags: Flags, who: string[], isSplit: boolean): string {
  const learns = (['receiver', 'sender'] as const).map(
    (role, side) => `The ${role} (${who[side]}) learns ${learnedBy(role, operation, flags) || 'no result'}.`,
  )
  const extras = [
    isSplit && 'roughly how many rows',
    flags.padLengthTo === undefined &&
      {
        lookup: "the sender's longest value's length",
        union: 'roughly how long a sent key can be',
        shares: "the sender's longest key's length",
      }[operation as string],
  ]
  return `${learns.join(' ')} Each learns ${['how many keys the other announces', ...extras].filter(Boolean).join(', and ')}.`
}
