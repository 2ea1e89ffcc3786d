/** The e-mail addresses and phone numbers in vCard 2.1, 3.0 and 4.0. */

import { decodeText, UnreadableFile } from './text.js'

export interface Card {
  emails: string[]
  phones: string[]
}

/** An optional group, the name, its parameters (a quoted one may hold a colon), and the value. */
const PROPERTY = /^(?:[\w-]+\.)?([\w-]+)((?:;(?:"[^"]*"|[^":])*)?):(.*)$/s
const QUOTED_PRINTABLE = /^[^:]*;(?:ENCODING=)?QUOTED-PRINTABLE[;:]/i

export function isVcard(text: string): boolean {
  return /^[ \t]*BEGIN:VCARD\s*$/im.test(text)
}

/** Joins folded lines, and the soft line breaks of quoted-printable. */
function unfold(text: string): string[] {
  const lines: string[] = []
  let [isQuoted, isSoftBreak] = [false, false]
  for (const padded of text.split(/\r*\n|\r/)) {
    // Spaces that an editor left before a fold would land inside an address.
    const line = padded.trimEnd()
    if (isSoftBreak && !/^END:VCARD/i.test(line)) lines.push(lines.pop()?.slice(0, -1) + line)
    else if (/^[ \t]/.test(line) && lines.length > 0) lines.push(lines.pop() + line.slice(1))
    else {
      lines.push(line)
      isQuoted = QUOTED_PRINTABLE.test(line)
    }
    isSoftBreak = isQuoted && line.endsWith('=')
  }
  return lines
}

function unquote(value: string, parameters: string): string {
  const charset = parameters.match(/CHARSET=([\w-]+)/i)?.[1]
  return value.replace(/(?:=[0-9a-f]{2})+/gi, (run) => {
    const bytes = Uint8Array.from(run.slice(1).split('='), (pair) => Number.parseInt(pair, 16))
    try {
      return charset ? new TextDecoder(charset).decode(bytes, { stream: true }) : decodeText(bytes)
    } catch (cause) {
      throw new UnreadableFile(`It uses the unknown character set ${charset}. Export it as UTF-8.`, { cause })
    }
  })
}

export function readVcards(text: string): Card[] {
  const cards: Card[] = []
  let open = 0
  for (const line of unfold(text)) {
    const [, name = '', parameters = '', written = ''] = line.trim().match(PROPERTY) ?? []
    const property = name.toUpperCase()
    if (/^VCARD$/i.test(written)) {
      if (property === 'BEGIN') cards.push({ emails: [], phones: [] })
      open += Number(property === 'BEGIN') - Number(property === 'END')
    }
    if (property !== 'EMAIL' && property !== 'TEL') continue
    const value = (QUOTED_PRINTABLE.test(line) ? unquote(written, parameters) : written)
      .replace(/\\([,;:\\])/g, '$1')
      .replace(/^\s*(?:tel|mailto):/i, '')
      .trim()
    if (value) cards.at(-1)?.[property === 'TEL' ? 'phones' : 'emails'].push(value)
  }
  if (open > 0) throw new UnreadableFile('A card has no END:VCARD, so the file may be cut short. Export it again.')
  return cards
}
