/** One normaliser for a directory that holds both e-mail addresses and phone numbers. */

import { email, phone } from 'hushset/normalize'

/**
 * @param {string} [region] The country of numbers that have no country code.
 * @returns {import('hushset').Normalizer}
 */
export function emailOrPhone(region) {
  const number = phone({ region })
  return {
    name: `${email.name}+${number.name}`,
    apply: (text) => (text.includes('@') ? email : number).apply(text),
  }
}
