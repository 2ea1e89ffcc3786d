/** A numeric cell as text. Only a format that changes what the number means is applied: a date, or padding. */

const BUILT_IN_DATES = [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58]
const BUILT_IN_TIMES = [18, 19, 20, 21, 32, 33, 45, 47]
const DAY_MS = 86_400_000

export type Style = 'date' | 'time' | { digits: string } | undefined

export function styleOf(id: number, code: string | undefined): Style {
  if (code === undefined) return BUILT_IN_DATES.includes(id) ? 'date' : BUILT_IN_TIMES.includes(id) ? 'time' : undefined
  const [positive = ''] = code.split(';')
  const symbols = positive.replace(/"[^"]*"|[\\_*].|\[[^\]]*\]|general/gi, '')
  if (/[dy]|mmm/i.test(symbols)) return 'date'
  if (/[hs]/i.test(symbols) && !/\[[hms]+\]/i.test(positive)) return 'time'
  // Postcodes, account numbers and the like, whose zeros the cell shows but does not hold.
  const digits = positive.replace(/["\\]/g, '')
  return /^[0 +()/-]*00[0 ()/-]*$/.test(digits) ? { digits } : undefined
}

/** A spreadsheet keeps 15 digits. A longer whole number has lost some, and keeps its exponent to show it. */
function plain(stored: string): string {
  if (/^-?\d{1,15}$/.test(stored)) return stored
  const number = Number(stored)
  if (Math.abs(number) >= 1e15) return /^-?\d*[1-9]$/.test(stored) ? stored : number.toExponential().toUpperCase()
  return number.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 15 })
}

/** `epoch` is the moment of day 0. */
export function numberText(stored: string, style: Style, epoch: number): string {
  const text = plain(stored)
  if (typeof style === 'object') {
    const places = style.digits.split('0').length - 1
    if (!/^\d+$/.test(text) || text.length > places) return text
    const digits = [...text.padStart(places, '0')]
    return style.digits.replace(/0/g, () => digits.shift() as string)
  }
  const moment = new Date(epoch + 1000 * Math.round((Number(stored) * DAY_MS) / 1000))
  if (!style || !(moment.getUTCFullYear() <= 9999)) return text
  const [day = '', time = ''] = moment.toISOString().split(/[T.]/)
  return style === 'time' && Number(stored) < 1 ? time : time === '00:00:00' ? day : `${day} ${time}`
}
