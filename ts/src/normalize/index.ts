/**
 * `hushset/normalize`. Each name carries a version, which changes whenever the output for some
 * input does, so that two parties never silently normalise in different ways.
 */

export type { Normalizer } from '../types.js'
export { email } from './email.js'
export { type PhoneOptions, phone } from './phone.js'
export { text } from './text.js'
