/**
 * `hushset/circuit`: describes a function of the intersection, for `session.compute`.
 *
 * The gates that a function compiles to are part of the wire format, since both parties must get the same.
 */

import { joinBytes, wordBytes } from '../engine/fields.js'
import { invalid } from '../errors.js'
import { checkOptions, isObject, rule } from '../options.js'
import { COMPILED, type Compiled } from '../session/compiled.js'
import type { Circuit } from '../types.js'
import { type Field, fieldEncoder, parseFields, totalWidth } from './inputs.js'
import { Selection, Stages } from './matches.js'
import { parseOutputs } from './outputs.js'
import type { Match, Matches, Opened, Output, Ranges } from './types.js'
import { SecretInt } from './values.js'

export type * from './types.js'

const someRanges = rule(
  'an object of ranges, such as { price: [0, 1000] }',
  (value) => isObject(value) && !Array.isArray(value),
)

/**
 * `values` names what each party brings with an item. `describe` aggregates the matches, and returns what is
 * to be revealed. Both parties must build the same circuit.
 */
export function circuit<
  O extends Record<string, Output>,
  R extends Ranges = Record<never, never>,
  S extends Ranges = Record<never, never>,
>(
  values: { receiver?: R; sender?: S },
  describe: (matches: Matches<Match<R, S>>) => O,
): Circuit<keyof R & string, keyof S & string, Opened<O>> {
  checkOptions(values, { receiver: someRanges, sender: someRanges }, 'circuit')
  if (typeof describe !== 'function') throw invalid('circuit needs a function of the matches, after the values.')
  const [stages, receiver, sender] = [
    new Stages(),
    parseFields('receiver', values.receiver),
    parseFields('sender', values.sender),
  ]
  const inputs = stages.perMatch.inputs(1)
  const secrets = (fields: Field[]): object => {
    const secret = ({ min, max, width }: Field): object => {
      const bits = stages.perMatch.inputs(width)
      inputs.push(...bits)
      return new SecretInt(stages.perMatch, { min, max, bits })
    }
    return Object.freeze(Object.fromEntries(fields.map((field) => [field.name, secret(field)])))
  }
  const match = Object.freeze({ receiver: secrets(receiver), sender: secrets(sender) }) as Match<R, S>
  const { wires, layout, decode } = parseOutputs(
    describe(new Selection(stages, match, inputs[0] as number)),
    stages.totals,
  )

  const { counts, maxima } = stages
  const carried = [...counts.values()].flatMap(({ shares }) => shares).concat(maxima.flatMap(({ result }) => result))
  const words = [receiver, sender]
    .map(totalWidth)
    .concat(
      stages.perMatch.encode(inputs, [[...counts.keys()], ...maxima.map(({ operand }) => operand)]),
      stages.totals.encode(carried, [wires]),
    )
  // Equal gates under other names or ranges would mean something else, so these go into the digest too.
  const meaning = JSON.stringify([
    [receiver, sender].map((fields) => fields.map(({ name, min, max }) => [name, `${min}`, `${max}`])),
    layout,
  ])
  const compiled: Compiled = {
    program: joinBytes([wordBytes(words), new TextEncoder().encode(meaning)]),
    encoder(role) {
      const fields = role === 'receiver' ? receiver : sender
      return fields.length > 0 ? fieldEncoder(fields) : undefined
    },
    decode,
  }
  return Object.freeze({ [COMPILED]: compiled }) as never
}
