import fc from 'fast-check'

/** Few enough spellings that blanks, repeats and matches are all common, as text and as bytes. */
const anItem = fc
  .string({ unit: fc.constantFrom('a', '\0', 'é', '€', '😀', '\ufeff'), maxLength: 2 })
  .chain((text) => fc.constantFrom(text, text.repeat(40), new TextEncoder().encode(text)))

export const aList = fc.array(anItem, { maxLength: 80, size: 'max' })
