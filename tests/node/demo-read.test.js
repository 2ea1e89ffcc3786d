import { expect, test } from 'vitest'
import { contactsInFile, contactsInText } from '../../demo-site/discovery/contacts.ts'

const [MAIL, PHONE] = ['café@example.com', '(202) 555-0101']
const TABLE = `Name,Email,Phone,Id\nShop,${MAIL},${PHONE},12345678\n`
const card = (...lines) => ['BEGIN:VCARD', ...lines, 'END:VCARD', ''].join('\r\n')

test.each([
  ['UTF-8 with a byte-order mark', Buffer.from(`\ufeff${TABLE}`)],
  ['UTF-16LE', Buffer.from(`\ufeff${TABLE}`, 'utf16le')],
  ['UTF-16BE with no mark', Buffer.from(TABLE, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(TABLE, 'latin1')],
  ['tabs and carriage returns', TABLE.replaceAll(',', '\t').replaceAll('\n', '\r')],
  ['semicolons, and commas in cells', `Name;Email;Phone\nA, B, C, D;${MAIL};${PHONE}`],
  ['a stated delimiter', `sep=|\n${TABLE.replaceAll(',', '|')}`],
  ['a title', `Phone list from owner@example.org\n\n${TABLE}`],
  ['no header', `Shop,${MAIL},2024-01-15,${PHONE}`],
  ['a stray quote', `Name,Email,Phone\nThe 12" Shop,${MAIL},${PHONE}`],
  [
    'type and note columns',
    `Notes,E-mail 1 - Value,Phone 1 - Type,Phone 1 - Value\n"ask\nx@example.org",${MAIL},Work,${PHONE}`,
  ],
  ['a folded, grouped vCard', card('item1.EMAIL;type="a:b":café@exa ', ' mple.com', `tel;type=cell:${PHONE}`)],
  ['a vCard 2.1', card('EMAIL;CHARSET=ISO-8859-1;QUOTED-PRINTABLE:caf=E9=', '@example.com', `TEL;CELL:${PHONE}`)],
  ['two vCards, one with a photo', card('PHOTO;ENCODING=b:AA==', `EMAIL:${MAIL}`) + card(`TEL;VALUE=uri:tel:${PHONE}`)],
])('a file with %s is read', async (_, content) => {
  expect(await contactsInFile(new Blob([content]))).toEqual([MAIL, PHONE])
})

test.each([
  ['', 'empty'],
  ['Name,Email\n', 'no e-mail addresses'],
  [`Name,Email\n"Shop,${MAIL}\n`, 'quotation mark'],
  [`BEGIN:VCARD\nEMAIL:${MAIL}`, 'cut short'],
  [card('EMAIL;CHARSET=none;QUOTED-PRINTABLE:=E9'), 'unknown character set'],
])('%j is refused with its cause', async (content, cause) => {
  await expect(contactsInFile(new Blob([content]))).rejects.toThrow(cause)
})

test('Windows-1252 is not read as Latin-1', async () => {
  expect(await contactsInFile(new Blob([Buffer.from('\x9cuvre@example.com', 'latin1')]))).toEqual(['œuvre@example.com'])
})

test('pasted text is split, and loses its display names', async () => {
  const pasted = `"Shop, The" <a@example.com>; mailto:b@example.com\n${MAIL} ${PHONE}\nhello`
  expect(await contactsInText(pasted)).toEqual(['a@example.com', 'b@example.com', MAIL, PHONE, 'hello'])
})
