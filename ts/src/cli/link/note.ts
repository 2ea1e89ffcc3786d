/**
 * What two commands tell each other in their opening frames, so that their users need not agree on it by hand.
 * A program that uses the library sends no note, and then each option has its default.
 */

import { HushsetError } from '../../errors.js'
import { parseJson } from '../../json.js'
import { MAX_VALUE_COLUMNS, wholeNumber } from '../../options.js'
import { MAX_SCALE } from '../input/amounts.js'

export const MAX_BUCKETS = 1024
/** Names longer than this in all are sent as numbers, so that the note fits beside a token. */
const MAX_NAMES_BYTES = 8000

export interface Note {
  operation: string
  /** The fewest that this party needs. It is absent if the party cannot split its input. */
  buckets?: number | undefined
  /** 32 random hex digits, for the buckets' salt. */
  nonce: string
  /** The sender's decimal places, or those that the receiver insists on. */
  scale?: number | undefined
  /** The names of the sender's columns of values. */
  values?: string[] | undefined
}

export function encodeNote(note: Note): string {
  const isShort = Buffer.byteLength(JSON.stringify(note.values ?? [])) <= MAX_NAMES_BYTES
  return JSON.stringify(isShort ? note : { ...note, values: note.values?.map((_, index) => `${index + 1}`) })
}

/** Gives nothing if there is none, or if it is for another operation, which the handshake will refuse. */
export function decodeNote(text: string, operation: string): Note | undefined {
  if (text === '') return undefined
  const note = parseJson(Buffer.from(text))
  const { buckets = 1, scale = 0, values = [''], nonce } = note
  const isSound =
    !wholeNumber(1, MAX_BUCKETS)(buckets) &&
    !wholeNumber(0, MAX_SCALE)(scale) &&
    Array.isArray(values) &&
    !wholeNumber(1, MAX_VALUE_COLUMNS)(values.length) &&
    values.every((name) => typeof name === 'string') &&
    typeof nonce === 'string' &&
    /^[0-9a-f]{32}$/.test(nonce)
  if (!isSound)
    throw new HushsetError('PEER_MISBEHAVED', "The peer's opening note is malformed. Check that it runs Hushset.")
  return note.operation === operation ? (note as unknown as Note) : undefined
}
