/** All that is not a result goes to standard error, through here. */

import type { Progress } from '../types.js'

/** Control characters, and those that reorder a line. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu
const REDRAW_MS = 100
const BAR = 24

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`

/** Text that cannot move the cursor or command a terminal. */
export const visible = (text: string): string => text.replace(UNSAFE, escaped)

/** The same, keeping tabs and line ends. */
export const visibleLines = (text: string): string =>
  text.replace(UNSAFE, (character, at) =>
    /^(?:[\t\n]|\r\n)/.test(text.slice(at, at + 2)) ? character : escaped(character),
  )

export const count = (number: number): string => number.toLocaleString('en')

export const plural = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? '' : 's'}`

export function byteSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3))
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['bytes', 'kB', 'MB', 'GB'][power]}`
}

let [drawnAt, isQuiet] = [0, false]

// Nobody is left to tell if standard error has gone.
process.stderr.on('error', () => {})

/** From now on, only warnings and errors are shown. */
export function hush(): void {
  isQuiet = true
}

export function clearProgress(): void {
  if (drawnAt > 0) process.stderr.write('\r\x1b[K')
  drawnAt = 0
}

export function say(line: string): void {
  clearProgress()
  process.stderr.write(`${visible(line)}\n`)
}

export function inform(line: string): void {
  if (!isQuiet) say(line)
}

export function warn(line: string): void {
  say(`warning: ${line}`)
}

/** Without a fraction there is only the phase. */
export function showProgress({ phase, fraction }: Partial<Progress>): void {
  const { isTTY, columns } = process.stderr
  if (!isTTY || isQuiet || process.env.TERM === 'dumb' || Date.now() - drawnAt < REDRAW_MS) return
  drawnAt = Date.now()
  const bar = (share: number): string => `[${'#'.repeat(BAR * share).padEnd(BAR, '.')}] ${Math.floor(100 * share)}% `
  const line = `${fraction === undefined ? '' : bar(fraction)}${visible(phase ?? '')}`
  process.stderr.write(`\r${line.slice(0, (columns || 80) - 1)}\x1b[K`)
}
