import { type CountryCode, isSupportedCountry, parsePhoneNumberFromString } from 'libphonenumber-js/min'
import { checkOptions, rule } from '../options.js'
import type { Normalizer } from '../types.js'
import { clean } from './text.js'

export interface PhoneOptions {
  /** The two-letter country of numbers that have no country code. Without it they are skipped. */
  region?: string | undefined
}

/**
 * Writes phone numbers in E.164, such as `+442079460018`. Each party gives its own region.
 *
 * A number must have a possible length. It need not lie in an assigned range, since those change
 * too often for two parties to agree on them. package.json pins the library, whose data this name stands for.
 */
export function phone(options: PhoneOptions = {}): Normalizer {
  const isRegion = (value: unknown): boolean => typeof value === 'string' && isSupportedCountry(value.toUpperCase())
  checkOptions(options, { region: rule("a two-letter country code, such as 'US' or 'GB'", isRegion) }, 'phone')
  const defaultCountry = options.region?.toUpperCase() as CountryCode | undefined
  return {
    name: 'phone/1',
    apply(input) {
      // The parser knows few of Unicode's spaces and dashes, and wants the plus sign first.
      const written = clean(input)
        .normalize('NFKC')
        .replace(/[\s\p{Pd}]/gu, ' ')
        .replace(/^(?:tel: *)?(?:(\()(\+)|)/i, '$2$1')
      // A spreadsheet's rendering of a number, whose last zero is not one of the digits.
      if (/^\+?\d+\.0$/.test(written)) return null
      const number = parsePhoneNumberFromString(written, { ...(defaultCountry && { defaultCountry }), extract: false })
      return number?.isPossible() ? number.number : null
    },
  }
}
