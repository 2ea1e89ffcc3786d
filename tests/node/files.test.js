// `hushset/files`: each way of saving a table reads as the clean file does, or is refused with its line.

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readTable } from '../../dist/files/index.js'
import { failure } from '../support/sessions.js'
import { workbook } from '../support/workbook.js'

async function read(content, options = {}, name = '') {
  const table = await readTable(new File([content], name), options)
  const [rows, lines] = [[], []]
  for await (const batch of table) {
    rows.push(...batch.cells)
    lines.push(...batch.lines)
  }
  return { ...table, rows, lines, picked: rows.map((row) => table.places.map((place) => row[place]?.trim())) }
}

const CLEAN = 'id,Full name,note\n007,Zoë,x\n42,"Roe, Ann",y\n'
const COLUMNS = ['id', 'full name']
const PICKED = [
  ['007', 'Zoë'],
  ['42', 'Roe, Ann'],
]

test.each([
  ['nothing odd', CLEAN],
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['UTF-16LE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['UTF-16BE and no mark', Buffer.from(CLEAN, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(CLEAN, 'latin1')],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['mixed line ends, and none at the end', 'id,Full name,note\r\n007,Zoë,"x"\r42,"Roe, Ann","y"'],
  ['semicolons', 'id;Full name;note\n007;Zoë;1,5\n42;Roe, Ann;2,5\n'],
  ['tabs', 'id\tFull name\n007\tZoë\n42\tRoe, Ann\n'],
  ['a stated delimiter', 'sep=^\r\nid^Full name\n007^Zoë\n42^Roe, Ann\n'],
  ['everything quoted', '"id","Full name"\n"007","Zoë"\n"42","Roe, Ann"\n'],
  ['spaces around quotes', 'id, "Full name" , note\n007, Zoë, x\n42, "Roe, Ann" , y\n'],
  ['a stray quote', CLEAN.replace('x', '12" disc')],
  ['titles', `Customers, March\nExported:,2024-01-15\n\n,,\n${CLEAN}`],
  ['blank rows', CLEAN.replaceAll('\n', '\n\n , ,\n')],
  ['other case and stray spaces', CLEAN.replace('id,Full name', ' ID ,FULL\u00a0 NAME')],
  ['a repeated header', CLEAN.replace('42', '\ufeffid,Full name,note\n42')],
  ['the end mark of DOS', `${CLEAN}\x1a`],
  ['JSON Lines', '{"id":"007","full name":"Zoë"}\r\n\n{"Full Name":"Roe, Ann","id":42}'],
  [
    'a workbook',
    await workbook({
      'Old?': [['id', 'full name']],
      Notes: [['Read me']],
      Data: [['Title'], [], ['id', null, 'Full name'], ['007', null, 'Zoë'], [42, 1, 'Roe, Ann']],
    }),
  ],
])('a file with %s reads as the clean one', async (_, content) => {
  expect((await read(content, { columns: COLUMNS })).picked).toEqual(PICKED)
})

test('any cells survive, wherever the pieces of a long file are cut', async () => {
  const cell = fc.string({
    unit: fc.constantFrom('a', 'é', '😀', '"', ',', ';', ' ', '\n', '\r\n', '\t'),
    maxLength: 9,
  })
  const layout = fc.record({
    rows: fc.array(fc.tuple(cell, cell), { minLength: 5, maxLength: 20 }),
    delimiter: fc.constantFrom(',', ';', '\t'),
    end: fc.constantFrom('\n', '\r\n', '\r'),
    encoding: fc.constantFrom('utf8', 'utf16le'),
    shift: fc.nat(80),
  })
  const property = fc.asyncProperty(layout, async ({ rows, delimiter, end, encoding, shift }) => {
    const all = [
      ['id', 'b', 'c'],
      ['x'.repeat((64 << 10) / (encoding === 'utf8' ? 1 : 2) - 20 - shift), '', ''],
      ...rows.map((row) => ['k', ...row]),
    ]
    const quoted = (text) => (/^[\p{L}😀]*$/u.test(text) ? text : `"${text.replaceAll('"', '""')}"`)
    const text = all.map((row) => row.map(quoted).join(delimiter) + end)
    const table = await read(Buffer.from(`\ufeff${text.join('')}`, encoding), { columns: ['id'] })
    expect(table.rows).toEqual(all.slice(1))
    expect(table.lines.at(-1)).toBe(
      text
        .slice(0, -1)
        .join('')
        .split(/\r\n|\r|\n/).length,
    )
  })
  await fc.assert(property, { numRuns: 200 })
})

test('Windows-1252 is found even when it first shows late', async () => {
  const table = await read(Buffer.from(`id\n${'plain\n'.repeat(60_000)}\x9cuvre\n`, 'latin1'), { columns: ['id'] })
  expect([table.rows.at(-1), [...table.notes]]).toEqual([['œuvre'], [expect.stringContaining('Windows-1252')]])
})

test.each([
  ['list.txt', 'Roe, Ann\nLi, Bo\nCy\n', undefined, 3],
  ['list.txt', 'name\nann\nbo\n', undefined, 3],
  ['list.txt', 'Email\na@example.com\n', ['Email'], 1],
  ['list.csv', 'a@example.com\nb@example.com\n', undefined, 2],
  ['list.csv', 'Kundennummer\n1001\n1002\n', ['Kundennummer'], 2],
  ['list.csv', 'Export 2024\n\nE-mail\na@example.com\n', ['E-mail'], 1],
  ['', '"a@example.com"\n"b@example.com"\n', undefined, 2],
])('with no column named, %s of %j has the header %j', async (name, content, header, count) => {
  const table = await read(content, {}, name)
  expect([table.header, table.rows.length, table.rows.flat().join('').includes('"')]).toEqual([header, count, false])
})

test('JSON Lines keep every digit, and name nested fields with dots', async () => {
  const table = await read(
    '{"user":{"id":12345678901234567891},"price":1.50}\n{"user":{"id":null},"tags":["a",1.0]}\n',
    { columns: ['user.id'] },
  )
  expect([table.header, ...table.rows]).toEqual([
    ['user.id', 'price', 'tags'],
    ['12345678901234567891', '1.50'],
    ['', '', '["a",1.0]'],
  ])
})

test('a card gives a row for each entry in the column that is asked for', async () => {
  const card = 'BEGIN:VCARD\nFN:Ann \n Roe\nEMAIL:a@example.com\nEMAIL:b@example.com\nTEL:1\nTEL:2\nEND:VCARD\n'
  expect((await read(card, { columns: ['Email'] })).rows).toEqual([
    ['Ann Roe', 'a@example.com', '1; 2'],
    ['Ann Roe', 'b@example.com', '1; 2'],
  ])
})

test("a workbook's cells read as their owner means them", async () => {
  const stored = (xml, attributes) => ({ xml, attributes })
  const cells = [
    [stored('<v>501</v>', 's="1"'), '00501'],
    [stored('<v>45306</v>', 's="2"'), '2024-01-15'],
    [stored('<v>19.989999999999998</v>', 's="3"'), '19.99'],
    [stored('<v>4.47700900123E11</v>'), '447700900123'],
    [stored('<v>1.2345678901234501E+18</v>'), '1.23456789012345E+18'],
    [stored('<f>A1</f><v>a &amp; b_x000D_</v>', 't="str"'), 'a & b\r'],
    [stored('<is><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></is>', 't="inlineStr"'), '東京'],
    [stored('<v>1</v>', 't="b"'), 'TRUE'],
  ]
  const table = await read(await workbook({ Data: [['id'], ...cells.map(([cell]) => [cell])] }), { columns: ['id'] })
  expect(table.rows.flat()).toEqual(cells.map(([, text]) => text))
})

const twoSheets = await workbook({ March: [['id'], ['a']], April: [['id'], ['b']] })

test('a sheet is chosen by name', async () => {
  expect((await read(twoSheets, { sheet: 'april' })).rows).toEqual([['b']])
})

const flipped = Buffer.from(
  (await workbook({ Data: [['id'], [1234]] }, 0)).toString('latin1').replace('1234', '1235'),
  'latin1',
)

test.each([
  ['an unclosed quote', 'id,b\n1,"x\ny"\n2,"z\n3,w\n', 'row on line 4 has no partner'],
  ['text after a closing quote', 'id,b\n1,"x"y\n2,"z"\n', 'row on line 2 has no partner'],
  [
    'two encodings',
    Buffer.concat([Buffer.from('id\nZoë\n'), Buffer.from('Zoë\n', 'latin1')]),
    'Line 3 is not in the encoding',
  ],
  [
    'two encodings far apart',
    Buffer.concat([Buffer.from(`id\nZoë\n${'plain\n'.repeat(60_000)}`, 'latin1'), Buffer.from('Zoë\n')]),
    'Line 60003 is not',
  ],
  ['a missing column', 'name,kind\nann,id\nbo,x\n', "no column 'id'. The columns are 'name', 'kind'"],
  ['a column twice', 'id,id\n1,2\n', 'Columns 1 and 2'],
  ['broken JSON', '{"id":1}\n{"id":\n', 'Line 2 is not one JSON value'],
  ['two sheets that fit', twoSheets, "'March', 'April'"],
  ['a cut workbook', twoSheets.subarray(0, -40), 'not a whole .xlsx'],
  ['a damaged workbook', flipped, 'not a whole .xlsx'],
  ['gzip', Buffer.from('1f8b0800', 'hex'), 'compressed'],
  ['binary bytes', Buffer.from('id\n1234567890\0'), 'not a text file'],
])('a file with %s is refused', async (_, content, cause) => {
  expect(await failure(read(content, { columns: ['id'] }))).toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringContaining(cause),
  })
})

test('a first line that could be either is not guessed at', async () => {
  expect((await failure(read('apple\npear\n', {}, 'fruit.csv'))).message).toContain('Line 1 could be a heading')
  expect((await read('apple\npear\n', { headerLine: false }, 'fruit.csv')).rows).toHaveLength(2)
})

test.each([
  ['line', `id\n${'x'.repeat(5 << 20)}\n`],
  ['quoted cell', `id\n"${'x\n'.repeat(3 << 20)}"\n`],
  ['row of empty cells', `id,b\n${','.repeat(20_000)}\n`],
])('a %s past the limit is refused', async (_, content) => {
  expect(await failure(read(content, { columns: ['id'] }))).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('Line 2'),
  })
})
