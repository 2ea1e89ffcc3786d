/** Picks the e-mail addresses and phone numbers out of a file or of pasted text. They keep their spelling. */

import { readTable } from 'hushset/files'

const CONTACT_HEADING =
  /e.?mail|courriel|correo|phone|mobil|t[eé]l[eé]fon|whatsapp|\b(?:mail|t[eé]l|cell|handy|portable|sms)\b|^(?:contact )?number$/i
/** Columns such as "Phone 1 - Type" and "E-mail Display Name" describe a contact without holding one. */
const DESCRIBING_HEADING = /\b(?:type|label|name|status|verified|opt|consent)\b/i
const DATE = /^(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{4})(?!\d)/

const hasEmail = (text: string): boolean => /[^\s@]@[^\s@]+\./.test(text)
const isPhone = (text: string): boolean =>
  /^\(?\+?[\d\s\p{Pd}()./]+$/u.test(text) && /^\d{7,15}$/.test(text.replace(/\D/g, '')) && !DATE.test(text)

/** A note or a display name that only mentions an address. */
const isProse = (cell: string): boolean =>
  hasEmail(cell) &&
  !cell.endsWith('>') &&
  cell.split(/[\s,;:]+/).some((word) => /^[^@]*\p{L}[^@]*$/u.test(word) && word !== 'mailto')

/** Drops the name beside an address, but not a number. */
function withoutName(part: string): string[] {
  const words = part.split(/[\s<>]+/)
  const rest = words.filter((word) => !word.includes('@')).join(' ')
  return [...words.filter((word) => word.includes('@')), ...(isPhone(rest.trim()) ? [rest] : [])]
}

/** One line or cell may hold several, and an address may follow a display name. */
function splitEntries(text: string): string[] {
  return text
    .replace(/"[^"\n]*"\s*(?=<)/g, '')
    .split(/[\r\n\t,]|;(?!ext=)|:::/)
    .flatMap((part) => (hasEmail(part) ? withoutName(part) : part))
    .map((entry) => entry.trim().replace(/^(?:mailto:|'(?=[+\d]))|^=?"(.*)"$/i, '$1'))
    .filter(Boolean)
}

function isHeading(cell: string): boolean {
  const words = cell.replace(/_/g, ' ')
  return CONTACT_HEADING.test(words) && !DESCRIBING_HEADING.test(words) && !hasEmail(cell)
}

/** Under a heading that names contacts, every cell counts. Elsewhere only what can be nothing else. */
function fromTable(rows: string[][]): string[] {
  const firstData = rows.findIndex((row) => row.some((cell) => (hasEmail(cell) && !isProse(cell)) || isPhone(cell)))
  // A title may stand above the header, and mention e-mail too.
  const headerAt = rows.slice(0, Math.max(firstData, 0)).findLastIndex((row) => row.some(isHeading))
  const header = rows[headerAt] ?? []
  const isNamed = header.map(isHeading)
  const isCertain = (entry: string): boolean =>
    hasEmail(entry) || (isPhone(entry) && (headerAt < 0 || entry.startsWith('+')))
  return rows.slice(headerAt + 1).flatMap((row) =>
    row.flatMap((cell, column) => {
      if (cell === header[column]) return []
      if (isNamed[column]) return splitEntries(cell)
      return headerAt >= 0 && isProse(cell) ? [] : splitEntries(cell).filter(isCertain)
    }),
  )
}

async function readContacts(file: Blob): Promise<string[]> {
  const [table, rows] = [await readTable(file, { headerLine: false }), [] as string[][]]
  for await (const { cells } of table) for (const row of cells) rows.push(row.map((cell) => cell.trim()))
  if (rows.length === 0) throw new Error('It is empty.')
  if (table.format === 'vcard') return rows.flatMap(([, ...entries]) => entries.flatMap(splitEntries))
  return fromTable(table.header ? [[...table.header], ...rows] : rows)
}

/** Entries that are no contact are kept, so that the caller can say that they were skipped. */
export async function contactsInText(text: string): Promise<string[]> {
  return /^\s*BEGIN:VCARD/im.test(text) ? await readContacts(new Blob([text])) : splitEntries(text)
}

export async function contactsInFile(file: Blob): Promise<string[]> {
  const contacts = await readContacts(file)
  if (contacts.length === 0) throw new Error('It has no e-mail addresses or phone numbers.')
  return contacts
}
