// The command with two files: its results, its messages and its output.

import { chmodSync, linkSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { describe, expect, test } from 'vitest'
import { hushset, lines, numbered, printed, refusal, start } from '../support/command.js'
import { folderWith } from '../support/files.js'
import { workbook } from '../support/workbook.js'

const PEOPLE = {
  a: lines('id,name', '007,Ann', '8,Bo', ',Nobody', '007,Ann again', '9,Cy'),
  b: lines('plan,id,fee,tax', 'gold,9,1.50,1', 'free,7,100,2', 'pro,007,-0.25,3'),
}
const MATCHES = lines('id,name', '007,Ann', '007,Ann again', '9,Cy')
const json = async (...call) => JSON.parse(await printed(...call))

describe('results', () => {
  test.each([
    ['intersect', MATCHES],
    ['intersect --buckets 3 --engine wasm', MATCHES],
    ['intersect --security malicious', MATCHES],
    [
      'lookup --value plan,fee',
      lines('id,name,plan,fee', '007,Ann,pro,-0.25', '007,Ann again,pro,-0.25', '9,Cy,gold,1.50'),
    ],
    ['cardinality', '2\n'],
    ['sum --value fee', lines('size,sum', '2,1.25')],
    ['sum --value fee,tax --scale 3 --reveal sender', lines('size,fee,tax', '2,1.250,4.000')],
    ['sum --value fee --hide-size', '1.25\n'],
    ['sum --value tax --epsilon 1000 --clamp 0,2', '3\n'],
    ['threshold --at-least 2', 'true\n'],
    ['threshold --at-least 3', 'false\n'],
    ['threshold --at-least 2 --then-intersect', MATCHES],
    ['threshold --at-least 3 --then-intersect', 'id,name\n'],
    ['union', lines('id', '007', '8', '9', '7')],
  ])('%s', async (line, expected) => {
    expect(await printed(PEOPLE, `${line} a b --key id`)).toBe(expected)
  })

  test.each([
    ['intersect', { items: ['007', '9'], indices: [0, 3, 4], size: 2 }],
    ['intersect --buckets 4', { items: ['007', '9'], indices: [0, 3, 4], size: 2 }],
    ['lookup --value plan', { items: ['007', '9'], indices: [0, 3, 4], values: ['pro', 'gold'], size: 2 }],
    ['sum --value fee,tax', { sum: ['1.25', '4.00'], size: 2 }],
    ['threshold --at-least 3', { reached: false }],
    ['union', { items: ['007', '8', '9', '7'] }],
  ])('%s as JSON', async (line, fields) => {
    expect(await json(PEOPLE, `${line} a b --key id --json`)).toEqual({
      ...fields,
      stats: expect.objectContaining({ rows: 5, skipped: 1, duplicates: 1 }),
    })
  })

  test('quoted rows come back unchanged, and a blank key is skipped and counted', async () => {
    const files = {
      a: '\ufeff"who","E-Mail"\r\n"Fox, Di",di@example.com\r\n"Al ""A""\r\nWu",AL@example.com\r\nNone,\r\n\r\n"Fox, D.",di@example.com\r\nEd,ed@example.com\r\n',
      b: lines('e-mail', 'di@example.com', '', 'al@example.com', 'gus@example.com'),
    }
    const { stdout, stderr } = await hushset(files, 'intersect a b --key e-mail --normalize email')
    expect(stdout).toBe(
      lines('who,E-Mail', '"Fox, Di",di@example.com', '"Al ""A""\r\nWu",AL@example.com', '"Fox, D.",di@example.com'),
    )
    expect(stderr.split('\n')).toEqual([
      expect.stringMatching(/receiver \(a\) learns which keys are common. The sender \(b\) learns no result/),
      'a: 5 rows read, 1 skipped, 1 repeated.',
      'b: 3 rows read, 0 skipped, 0 repeated.',
      expect.stringMatching(/^2 keys matched, in 3 rows. [\d.]+ s by dh; \d+ bytes sent, \d+ bytes received.$/),
      '',
    ])
  })

  test('a sum from Windows-1252 with a title, semicolons and decimal commas keeps 007 apart from 7', async () => {
    const b = Buffer.from(
      lines(
        'Sales, May',
        '',
        'client;total;town',
        '007;19,99;Köln',
        '007;-5,00;Köln',
        '7;100,00;Bern',
        '42;0,10;Zürich',
      ),
      'latin1',
    )
    expect(
      await json({ a: lines('client', '007', '42', '9'), b }, 'sum a b --key client --value total --json'),
    ).toMatchObject({ size: 2, sum: '15.09' })
  })

  test('keys of several columns never run together', async () => {
    const files = {
      a: lines('x,y', 'ab,c', '"a,b",c', '"a"",""b",c', 'di,fox'),
      b: lines('y,x', 'bc,a', '"b,c",a', '"b"",""c",a', 'fox,di'),
    }
    expect(await printed(files, 'intersect a b --key x,y')).toBe(lines('x,y', 'di,fox'))
    expect(await refusal(files, 'intersect a b --key email')).toContain("The columns are 'x', 'y'")
  })

  test('each format meets the others', async () => {
    const files = {
      'list.txt': 'DI@example.com\r\nx@example.com',
      'a.jsonl': lines('{"email":"di@example.com","n":1.0}', '{"email":"al@example.com","more":true}'),
      'a.vcf': lines('BEGIN:VCARD', 'FN:Di', 'EMAIL:w@example.com', 'EMAIL:di@example.com', 'END:VCARD'),
      'a.xlsx': await workbook({
        Data: [
          ['Email', 'n', 'o'],
          ['di@example.com', 5],
        ],
      }),
    }
    const matches = (name, input) =>
      printed(files, `intersect ${name} list.txt --key email --normalize email`, { input })
    expect(await matches('a.jsonl')).toBe(lines('email,n,more', 'di@example.com,1.0,'))
    expect(await matches('a.vcf')).toBe(lines('name,email,phone', 'Di,di@example.com,'))
    expect(await matches('-', files['a.xlsx'])).toBe(lines('Email,n,o', 'di@example.com,5,'))
    expect(await printed(files, 'intersect - list.txt', { input: 'x@example.com \ny\n' })).toBe('x@example.com \n')
  })

  test('names in a list are never taken for its heading', async () => {
    const list = (third) => ({ a: lines('alice', 'bob', third, 'user01', 'user02'), b: lines('alice', 'user02') })
    expect(await printed(list('david'), 'intersect a b')).toBe(lines('alice', 'user02'))
    expect(await refusal(list('key'), 'intersect a b')).toContain('Line 3 could be a heading')
    const { stdout, stderr } = await hushset({ a: lines('name', 'ann', 'bo') }, 'cardinality a a')
    expect([stdout, stderr]).toEqual(['3\n', expect.stringContaining('Line 1 looks like a heading')])
  })

  test('a header is found below a preamble as wide as itself', async () => {
    const files = { a: lines('Account,12345', 'id,amount', 'k1,5', 'k2,6'), b: 'id\nk2\n' }
    expect(await printed(files, 'intersect a b --key id')).toBe(lines('id,amount', 'k2,6'))
  })

  test('the union of lists is a list', async () => {
    const files = { a: lines('Fox, Di', 'Al'), b: lines('Al', 'say "hi",=1') }
    expect(await printed(files, 'union a b --format lines')).toBe(lines('Fox, Di', 'Al', `say "hi",'=1`))
  })

  test('with nothing in common, there is just the header', async () => {
    expect(await printed({ a: numbered(0, 3), b: '' }, 'intersect a b --key id')).toBe('id,note\n')
  })
})

describe('amounts', () => {
  const filesFor = (amounts) => ({ a: 'id\nk\n', b: lines('id\tv', ...amounts.map((amount) => `k\t${amount}`)) })
  const LINE = 'sum a b --key id --value v'

  test.each([
    [['0.1', '0.2'], '0.3'],
    [['92233720368547758.06', '0.01'], '92233720368547758.07'],
    [['1,234.50', '1,000', '(34.50)', '−1', '', '1e-2'], '2199.01'],
    [['1.234,5 €', '1.000', '2 000', '0,5-'], '4234.0'],
    [['$1,234,567', '-$7', '$ -', '12,34,567', "1'000"], '2470127'],
    [['5 CHF', 'CHF 1'], '6'],
    [['1e+05', '1.21999E+03'], '101219.99'],
    [['0.125', '1.000', '-2'], '-0.875'],
    [['1,234'], '1.234', '--decimal comma'],
  ])('%j add up to %s', async (amounts, sum, flags = '') => {
    expect((await json(filesFor(amounts), `${LINE} --json ${flags}`)).sum).toBe(sum)
  })

  test.each([
    [['5', '1,234'], "Line 3 has '1,234' in the column 'v', where the mark could be"],
    [['1.5', '2,5'], "line 3 has '2,5'. Use one decimal mark"],
    [['$1', '€2'], 'Use one currency'],
    [['1', 'N/A'], "Line 3 has 'N/A'"],
    [['1,23,4'], 'not an exact amount'],
    [['5 MIO'], 'not an exact amount'],
    [['(1'], 'not an exact amount'],
    [['1.23457E+11'], 'with all its digits'],
    [['1.50', '1.5051'], 'at line 3 has more than the agreed 2 decimal places', '--scale 2'],
    [['9223372036854775807', '1'], 'By line 3'],
  ])('%j are refused', async (amounts, cause, flags = '') => {
    expect(await refusal(filesFor(amounts), `${LINE} ${flags}`)).toContain(cause)
  })

  test("a workbook's numbers are never ambiguous, and a formula with no result is refused", async () => {
    const files = async (cell, settings) => ({
      a: 'id\nk\n',
      b: await workbook(
        {
          Data: [
            ['id', 'v'],
            ['k', cell],
          ],
        },
        6,
        settings,
      ),
    })
    const zero = { xml: '<f>1-1</f><v>0</v>' }
    expect(await printed(await files(1.234), LINE)).toBe('size,sum\n1,1.234\n')
    expect(await printed(await files(zero), LINE)).toBe('size,sum\n1,0\n')
    expect(await refusal(await files({ xml: '<f>1+1</f><v/>' }), LINE)).toContain('formula with no result')
    expect(await refusal(await files(zero, '<calcPr fullCalcOnLoad="1"/>'), LINE)).toContain('formula with no result')
  })

  test('a row that an unquoted comma has shifted is refused, even if its last cell is blank', async () => {
    const files = (...rows) => ({ a: lines('id', 'a', 'b'), b: lines('id,v,note', ...rows) })
    expect(await refusal(files('a,1,234.50,', 'b,10.00,ok'), LINE)).toContain('Line 2 has 4 cells')
    expect(await refusal(files('b,10.00,ok', 'a,1,234.50,'), LINE)).toContain('Line 3 has 4 cells')
    expect(await printed(files('a,1.50,,', 'b,10.00,ok,'), LINE)).toBe('size,sum\n2,11.50\n')
  })

  test.each([
    [['k,1', ',5', 'j,2'], 'from line 3, has an amount but no usable key'],
    [['k,500', 'j,0.30000000000000004'], "Line 3 has '0.30000000000000004' in the column 'v', so every amount"],
  ])('%j draw a warning', async (rows, warning) => {
    expect((await hushset({ a: 'id\nk\n', b: lines('id,v', ...rows) }, LINE)).stderr).toContain(warning)
  })
})

test.each([
  ['a@example.com', '', 'Pass --normalize email'],
  ['(202) 555-0101', '', 'Pass --normalize phone'],
  ['(202) 555-0101', '--normalize phone', 'needs --region'],
  ['4.47701E+11', '', 'from line 2, has a key in scientific notation'],
  ['NULL', '', 'such as NULL'],
])('the key %s with %j draws a warning', async (key, flags, warning) => {
  expect((await hushset({ a: lines('id', key) }, `cardinality a a --key id --quiet ${flags}`)).stderr).toContain(
    warning,
  )
})

test.each([
  ['cardinality a b --key id --value fee', "unknown option '--value'"],
  ['union a b --key id --pad-to 9', "unknown option '--pad-to'"],
  ['compute a b', "unknown command 'compute'"],
  ['intersect a b --key id --region GB', '--region applies only'],
  ['intersect a b --key id --sheet x', 'no sheets'],
  ['intersect a b --key id --listen 0', '--listen does not go with two files'],
  ['intersect a b --key id --out x --out y', 'given twice'],
  ['intersect a --key id --listen 0 --out x', 'learns no result'],
  ['intersect a --key id --listen 0 --protocol circuit', "no protocol 'circuit'"],
  ['intersect a --key id --listen 0.0.0.0:0', 'needs TLS'],
  ['sum a --key id --value name --connect ws://127.0.0.1:1', 'is for the sender'],
  ['sum a b --key id', '--value is needed'],
  ['threshold a b --key id', 'needs --at-least'],
  ['intersect a --key id', '--listen or --connect'],
  ['intersect a b', "say which to match on with --key. The columns are 'id', 'name'"],
  ['intersect a drawn --key id', 'drawn for the screen'],
  ['intersect a b --format lines --delimiter ;', 'only to the csv format'],
  ['intersect a nowhere --key id', 'nowhere: no such file'],
  ['intersect a ragged --key id', 'ragged: Line 3 has 3 cells, but the header has 2'],
  ['intersect a long --key id', 'long: Line 2 has, in the column'],
  ['lookup b a --key id --value name', 'a: Lines 2 and 5 have the same key but different values'],
  ['intersect a b --key id --buckets 2 --pad-to 2', '--pad-to is less than the 3 distinct keys'],
])('%s is refused', async (line, cause) => {
  const files = {
    ...PEOPLE,
    drawn: lines(' id | n', '----+---', ' 9  | 1', '(1 row)'),
    ragged: lines('name,id', 'Bo,1', 'Roe, Ann,2'),
    long: lines('id', 'x'.repeat(65_537)),
  }
  expect(await refusal(files, line)).toContain(cause)
})

test('an endless line is refused without waiting for its end', async () => {
  const input = new Readable({ read: () => input.push('x'.repeat(1 << 16)) })
  expect(await refusal(PEOPLE, 'intersect - b', { input })).toContain('Line 1 is longer than')
})

test("the help's first example of each operation runs", async () => {
  const table = lines('email,plan,since,amount', 'a@example.com,x,y,1')
  const folder = folderWith({ 'mine.csv': table, 'theirs.csv': table })
  const operations = [...(await printed(folder, '--help')).matchAll(/^ {2}(\w+)\S* \[options\]/gm)].map(
    ([, name]) => name,
  )
  expect(operations).toHaveLength(8)
  for (const name of operations) {
    const [, example] = (await printed(folder, `${name} --help`)).match(/Examples:\s+hushset (.+)/)
    expect(await printed(folder, example)).not.toBe('')
  }
})

describe('output', () => {
  test('--out never overwrites an input, by any name', async () => {
    const folder = folderWith(PEOPLE)
    symlinkSync('a', join(folder, 'soft'))
    linkSync(join(folder, 'b'), join(folder, 'hard'))
    for (const name of ['./a', 'soft', 'hard'])
      expect(await refusal(folder, `intersect a b --key id --out ${name}`)).toContain('would overwrite')
    expect(['a', 'b'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([PEOPLE.a, PEOPLE.b])
  })

  test('--out replaces a file only on success, keeps its mode, and leaves nothing else', async () => {
    const folder = folderWith({ ...PEOPLE, out: 'old' })
    const out = join(folder, 'out')
    chmodSync(out, 0o640)
    expect((await hushset(folder, 'intersect a b --key id --out out --max-peer-size 1')).status).toBe(4)
    expect(readFileSync(out, 'utf8')).toBe('old')
    expect(await printed(folder, 'intersect a b --key id --out out')).toBe('')
    expect([readFileSync(out, 'utf8'), statSync(out).mode & 0o777, readdirSync(folder)]).toEqual([
      MATCHES,
      0o640,
      ['a', 'b', 'out'],
    ])
  })

  const HOSTILE = {
    a: lines('id,own', 'a,=OWN', 'b,\x1b[2J', 'c,', 'd,', 'e,'),
    b: lines('id,@v', 'a,=1+1', 'b,\x1b]0;x\x07\x9b', 'c, -2+3', 'd,x;+y', 'e,-5.00'),
  }

  test("the peer's formulas and control characters are neutralised, unless --raw is given", async () => {
    const line = 'lookup a b --key id --value @v'
    expect(await printed(HOSTILE, line)).toBe(
      lines("id,own,'@v", "a,=OWN,'=1+1", 'b,\x1b[2J,\\u001b]0;x\\u0007\\u009b', "c,,' -2+3", "d,,x;'+y", 'e,,-5.00'),
    )
    expect(await printed(HOSTILE, `${line} --raw`)).toContain(lines('a,=OWN,=1+1', 'b,\x1b[2J,\x1b]0;x\x07\x9b'))
    expect(await printed({ a: 'id\nx\n', b: 'id\n=A1\n' }, 'union a b --key id')).toBe(lines('id', 'x', "'=A1"))
    const text = await printed(HOSTILE, `${line} --json`)
    expect([/\p{Cc}/u.test(text.trim()), JSON.parse(text).values[1]]).toEqual([false, '\x1b]0;x\x07\x9b'])
  })

  test('a terminal gets a progress bar, and no control character of either file, even with --raw', async () => {
    const screen = await printed(HOSTILE, 'lookup a b --key id --value @v --raw', { isOnTerminal: true })
    expect(screen).toMatch(/\[[#.]{24}\] \d+%/)
    expect(screen.replaceAll('\x1b[K', '')).not.toMatch(/[^\P{Cc}\r\n]/u)
    expect(screen).toContain('b,\\u001b[2J,\\u001b]0;x')
  })

  test('a reader that stops early causes no error', async () => {
    const { child, ended } = start(folderWith({ a: numbered(0, 50_000) }), 'intersect a a --key id --quiet')
    child.stdout.once('data', () => child.stdout.destroy())
    expect(await ended).toMatchObject({ status: 0, stderr: '' })
  })
})
