/** The text of a cell, which the file may cut into runs of different fonts. */

import { HushsetError } from '../../errors.js'
import { MAX_ROW } from '../source.js'
import type { Visitor } from './archive.js'

export class TextCollector implements Visitor {
  #text = ''
  #isText = false
  /** A hint at the pronunciation is no part of the text. */
  #isPhonetic = false

  open(name: string): void {
    if (name === 'rPh') this.#isPhonetic = true
    this.#isText = (name === 't' || name === 'v') && !this.#isPhonetic
  }

  text(text: string): void {
    if (this.#isText) this.#text += text
    if (this.#text.length > MAX_ROW)
      throw new HushsetError('LIMIT_EXCEEDED', `A cell is longer than ${MAX_ROW} characters.`)
  }

  close(name: string): void {
    if (name === 'rPh') this.#isPhonetic = false
    this.#isText = false
  }

  /** What XML cannot hold is written as `_x000D_`. */
  take(): string {
    const text = this.#text
    this.#text = ''
    return text.includes('_x')
      ? text.replace(/_x([\da-f]{4})_/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
      : text
  }
}
