/** What a session needs of a circuit. The builder stays out of bundles that do not use it. */

import type { ReadPlan } from '../input/read.js'
import type { Role } from '../types.js'

export const COMPILED: unique symbol = Symbol.for('hushset.circuit')

export interface Compiled {
  program: Uint8Array
  /** Nothing if this party brings bare items. */
  encoder(role: Role): ReadPlan['encodeValue']
  /** Given one byte for each output wire. */
  decode(bits: Uint8Array): object
}

export function compiledOf(circuit: unknown): Compiled | undefined {
  return (circuit as { [COMPILED]?: Compiled } | null | undefined)?.[COMPILED]
}
