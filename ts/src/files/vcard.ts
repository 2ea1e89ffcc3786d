/** The names, e-mail addresses and phone numbers in vCard 2.1, 3.0 and 4.0. */

import { fold } from './header.js'
import { type Grid, MAX_ROW, tooLong, Unreadable } from './source.js'
import { readLines, type Text } from './text.js'
import type { Rows } from './types.js'

export const CARD_COLUMNS = ['name', 'email', 'phone']

/** An optional group, the name, its parameters (a quoted one may hold a colon), and the value. */
const PROPERTY = /^(?:[\w-]+\.)?([\w-]+)((?:;(?:"[^"]*"|[^":])*)?):(.*)$/s
const QUOTED_PRINTABLE = /^[^:]*;(?:ENCODING=)?QUOTED-PRINTABLE[;:]/i
/** Photos and the like, which are not joined or held to a length. */
const BINARY = /^(?:[\w-]+\.)?(?:PHOTO|LOGO|SOUND|KEY)[;:]/i
const MAX_ENTRIES = 1000

interface Card {
  line: number
  FN: string[]
  N: string[]
  EMAIL: string[]
  TEL: string[]
}

/** Joins folded lines, and the soft line breaks of quoted-printable. */
async function* unfold(text: Text): AsyncGenerator<Array<[property: string, line: number]>> {
  let [current, start, isQuoted, isBinary, isSoftBreak] = ['', 0, false, false, false]
  for await (const { cells, lines } of readLines(text)) {
    const whole: Array<[string, number]> = []
    cells.forEach(([padded = ''], index) => {
      const line = padded.trimEnd()
      if (line === '') return
      if (isSoftBreak && !/^END:VCARD/i.test(line)) {
        current = current.trimEnd().slice(0, -1) + padded
      } else if (/^[ \t]/.test(line) && !/^\s+(?:BEGIN|END):VCARD/i.test(line)) {
        if (!isBinary) current += padded.slice(1)
      } else {
        whole.push([current, start])
        ;[current, start] = [padded, lines[index] as number]
        ;[isQuoted, isBinary] = [QUOTED_PRINTABLE.test(line), BINARY.test(line)]
      }
      isSoftBreak = isQuoted && !isBinary && line.endsWith('=')
      if (current.length > MAX_ROW) throw tooLong(start)
    })
    yield whole
  }
  yield [[current, start]]
}

function unquote(value: string, parameters: string, line: number): string {
  const charset = parameters.match(/CHARSET=([\w-]+)/i)?.[1]
  return value.replace(/(?:=[0-9a-f]{2})+/gi, (run) => {
    const bytes = Uint8Array.from(run.slice(1).split('='), (pair) => Number.parseInt(pair, 16))
    const decode = (label: string): string => new TextDecoder(label).decode(bytes, { stream: true })
    try {
      return charset ? decode(charset) : /^$|\ufffd/.test(decode('utf-8')) ? decode('windows-1252') : decode('utf-8')
    } catch {
      throw new Unreadable(`Line ${line} uses the unknown character set ${charset}. Export it as UTF-8.`)
    }
  })
}

/** A card gives a row for each of its entries in a column that was asked for. Any other column lists them all. */
function rowsOf({ FN, N, EMAIL, TEL }: Card, columns: string[]): string[][] {
  const [family, given] = N[0]?.split(';') ?? []
  const name = FN[0] ?? [given, family].filter(Boolean).join(' ')
  const cells = (column: string, entries: string[]): string[] =>
    columns.includes(column) && entries.length > 0 ? entries : [entries.join('; ')]
  return cells('email', EMAIL).flatMap((email) => cells('phone', TEL).map((phone) => [name, email, phone]))
}

export function cardGrid(text: Text, columns: readonly string[]): Grid {
  const wanted = columns.map(fold)
  return async function* () {
    // A card may hold its owner's agent's.
    const open: Card[] = []
    for await (const properties of unfold(text)) {
      const rows: Rows = { cells: [], lines: [] }
      for (const [property, line] of properties) {
        if (BINARY.test(property)) continue
        const [, name = '', parameters = '', written = ''] = property.trim().match(PROPERTY) ?? []
        const [field, card, isBoundary] = [name.toUpperCase(), open.at(-1), /^\s*VCARD$/i.test(written)]
        if (isBoundary && field === 'BEGIN') {
          if (open.length > 1) throw unended(open[0] as Card)
          open.push({ line, FN: [], N: [], EMAIL: [], TEL: [] })
        } else if (isBoundary && field === 'END' && card) {
          for (const row of rowsOf(open.pop() as Card, wanted)) {
            rows.cells.push(row)
            rows.lines.push(card.line)
          }
        } else if (field === 'FN' || field === 'N' || field === 'EMAIL' || field === 'TEL') {
          if (!card) throw new Unreadable(`Line ${line} is outside any card: BEGIN:VCARD is missing above it.`)
          const value = (QUOTED_PRINTABLE.test(property) ? unquote(written, parameters, line) : written)
            .replace(/\\([,;:\\])/g, '$1')
            .replace(/^\s*(?:tel|mailto):/i, '')
            .trim()
          // Spaces that an editor left before a fold would land inside an address.
          const entry = field === 'EMAIL' && !/[<"]/.test(value) ? value.replaceAll(' ', '') : value
          if (entry && card[field].push(entry) > MAX_ENTRIES) {
            throw new Unreadable(`The card on line ${card.line} has more than ${MAX_ENTRIES} of ${field}.`)
          }
        }
      }
      yield rows
    }
    if (open[0]) throw unended(open[0])
  }
}

function unended({ line }: Card): Unreadable {
  return new Unreadable(`The card on line ${line} has no END:VCARD, so the file may be cut short. Export it again.`)
}
