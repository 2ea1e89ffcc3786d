/** Checks options as JavaScript callers may pass them. A misspelt one is an error, never ignored. */

import { invalid } from './errors.js'
import { compiledOf } from './session/compiled.js'
import type { Amount } from './types.js'

/** Says what a value must be, or nothing if it is fine. */
export type Rule = (value: unknown) => string | undefined

export function rule(expected: string, accepts: (value: unknown) => boolean): Rule {
  return (value) => (accepts(value) ? undefined : expected)
}

export function oneOf(...choices: string[]): Rule {
  return rule(`'${choices.join("' or '")}'`, (value) => choices.includes(value as string))
}

export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): Rule {
  const range = most === Number.MAX_SAFE_INTEGER ? `, ${least} or more` : ` from ${least} to ${most}`
  return rule(`a whole number${range}`, (n) => Number.isInteger(n) && (n as number) >= least && (n as number) <= most)
}

export function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === 'object' && value !== null
}

export const isAmount = (value: unknown): value is Amount => typeof value === 'bigint' || Number.isSafeInteger(value)

export const aString: Rule = rule('a string', (value) => typeof value === 'string')
export const aBoolean: Rule = rule('true or false', (value) => typeof value === 'boolean')
export const aFunction: Rule = rule('a function', (value) => typeof value === 'function')

export const DEFAULT_TIMEOUT_MS = 30_000

/** A timer given more than this fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1

export const DEFAULT_HANDSHAKE_MS = 10_000
export const MAX_THREADS = 256
/** Of values, as the core's limit. */
export const MAX_VALUE_COLUMNS = 1024

export const aDuration: Rule = rule(
  `a number of milliseconds from 1 to ${LONGEST_TIMER_MS}, or Infinity`,
  (ms) => typeof ms === 'number' && ms >= 1 && (ms <= LONGEST_TIMER_MS || ms === Infinity),
)

export const aSignal: Rule = rule(
  'an AbortSignal',
  (value) => isObject(value) && typeof value.addEventListener === 'function',
)

export const aNormalizer: Rule = rule(
  "text, email or phone({ region }) from 'hushset/normalize', or { name, apply } with a name of 1 to 64 printable ASCII characters other than 'none'",
  (value) =>
    isObject(value) &&
    typeof value.apply === 'function' &&
    typeof value.name === 'string' &&
    /^(?!none$)[ -~]{1,64}$/.test(value.name),
)

export const ENGINE_RULES: Record<string, Rule> = {
  engine: oneOf('auto', 'wasm', 'native'),
  threads: wholeNumber(1, MAX_THREADS),
}

export const SESSION_RULES: Record<string, Rule> = {
  role: oneOf('receiver', 'sender'),
  ...ENGINE_RULES,
  timeoutMs: aDuration,
  deadlineMs: aDuration,
  signal: aSignal,
}

/** Options that go to the core, which knows the values that each operation allows. */
export const REQUEST_RULES: Record<string, Rule> = {
  reveal: aString,
  protocol: aString,
  security: aString,
  link: aString,
  padTo: wholeNumber(0),
  padLengthTo: wholeNumber(0),
  maxPeerSize: wholeNumber(0),
  minPeerSize: wholeNumber(0),
  columns: wholeNumber(1, MAX_VALUE_COLUMNS),
  scale: wholeNumber(0),
  hideSize: aBoolean,
  epsilon: rule(
    'a number from 0.000001 to 1000',
    (value) => typeof value === 'number' && value >= 1e-6 && value <= 1000,
  ),
  clamp: rule(
    'two integers, [least, most]',
    (value) => Array.isArray(value) && value.length === 2 && value.every(isAmount),
  ),
  atLeast: wholeNumber(0),
  thenIntersect: aBoolean,
  buckets: wholeNumber(1),
}

export const OPERATION_RULES: Record<string, Rule> = {
  ...REQUEST_RULES,
  circuit: rule("made by circuit() from 'hushset/circuit'", (value) => compiledOf(value) !== undefined),
  normalize: aNormalizer,
  signal: aSignal,
  onProgress: aFunction,
}

export function checkOptions(options: unknown, rules: Record<string, Rule>, caller: string): void {
  if (!isObject(options) || Symbol.iterator in options) throw invalid(`The options of ${caller} must be an object.`)
  for (const name of new Set([...Object.keys(options), ...Object.keys(rules)])) {
    if (options[name] === undefined) continue
    const check = Object.hasOwn(rules, name) ? rules[name] : undefined
    if (!check) throw invalid(`${caller} has no option '${name}'. It takes ${Object.keys(rules).join(', ')}.`)
    const expected = check(options[name])
    if (expected) throw invalid(`${name} must be ${expected}.`)
  }
}
