/** Tells a file's format from its first bytes and its name. */

import { Unreadable } from './source.js'
import type { Format } from './types.js'

export const FORMATS: Format[] = ['csv', 'lines', 'jsonl', 'vcard', 'xlsx']

const FOREIGN: Array<[signature: RegExp, advice: string]> = [
  [/^(1f8b|28b52ffd|fd377a58|425a68..3141|377abcaf)/, 'It is compressed. Unpack it, or pipe it in unpacked.'],
  [/^d0cf11e0/, 'It is an old .xls workbook, or has a password. Save it as .xlsx with no password, or as CSV.'],
  [/^50415231(15|00)/, 'It is a Parquet file. Export it as CSV.'],
  [/^255044462d/, 'It is a PDF. Export the table as CSV.'],
  [/^(fffe0000|0000feff)/, 'It is in UTF-32. Save it as UTF-8.'],
]

/** The rule under the heading of a table that a database's shell or Markdown draws, of several columns or of one. */
const DRAWN = /^(?:.*\r?\n)?[+|]? ?:?-{3,}:? ?[+|][-:+| ]*\r?\n|^ .*\r?\n-{3,}\r?\n /

/** Whether it is a zip archive. Other binary files are refused, each with advice of its own. */
export function isArchive(start: Uint8Array): boolean {
  const hex = Array.from(start.subarray(0, 8), (byte) => byte.toString(16).padStart(2, '0')).join('')
  const advice = FOREIGN.find(([signature]) => signature.test(hex))?.[1]
  if (advice) throw new Unreadable(advice)
  return hex.startsWith('504b0304')
}

/** Gives nothing where only the rows can tell a table from a list. */
export function textFormat(name: string, start: string): Format | undefined {
  if (/^[ \t]*BEGIN:VCARD[ \t]*$/im.test(start) && !/\.[ct]sv$/i.test(name)) return 'vcard'
  if (/^\s*BEGIN:VCARD/i.test(start) || /\.vcf$/i.test(name)) return 'vcard'
  if (/^\s*(?:\[\s*)?\{\s*"/.test(start) || /\.(?:nd)?jsonl?$/i.test(name)) return 'jsonl'
  if (/^\s*(?:<(?:\?xml|!doctype|html|table)|\{\\rtf)/i.test(start)) {
    throw new Unreadable(
      'It is a web page, XML or rich text, whatever its name says. Save it as CSV or .xlsx.',
      'format',
    )
  }
  if (DRAWN.test(start)) throw new Unreadable('It is a table drawn for the screen. Export it as CSV.', 'format')
  return /\.(?:[ctp]sv|tab)$/i.test(name) ? 'csv' : undefined
}
