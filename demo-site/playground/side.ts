/** One party's card: its list, the picture of what it learns, and its result. */

import type { Role } from 'hushset'
import { element } from '../ui/dom.js'
import { type Entry, KINDS, readList, sampleList } from './lists.js'
import { picture } from './picture.js'
import type { Knowledge, ListKind } from './types.js'

export class Side {
  readonly card: HTMLElement
  readonly outcome = element('div', { class: 'outcome' })
  readonly #role: Role
  readonly #box: HTMLTextAreaElement
  readonly #hint: HTMLElement
  readonly #learns = element('div', { class: 'learns' })
  /** Edits last while the visitor tries other operations. */
  readonly #edits = new Map<ListKind, string>()
  #kind: ListKind = 'items'

  constructor(role: Role) {
    this.#role = role
    this.#hint = element('span', { id: `${role}-hint`, class: 'note' })
    const typing = { rows: '6', spellcheck: 'false', autocapitalize: 'off', autocomplete: 'off' }
    this.#box = element('textarea', { id: `${role}-list`, 'aria-describedby': this.#hint.id, ...typing })
    this.#box.addEventListener('input', () => this.#edits.set(this.#kind, this.#box.value))
    const label = element('label', { for: this.#box.id }, role === 'receiver' ? 'Receiver’s list' : 'Sender’s list')
    const head = element('div', { class: 'card-head' }, element('h3', {}, label), this.#hint)
    this.card = element('section', { id: role, class: 'card side' }, head, this.#box, this.#learns, this.outcome)
  }

  showList(kind: ListKind): void {
    this.#kind = kind
    this.#hint.textContent = KINDS[kind].hint
    this.#box.value = this.#edits.get(kind) ?? sampleList(this.#role, kind)
  }

  showKnowledge(knowledge: Knowledge): void {
    const words = [element('h3', {}, `The ${this.#role} learns`), element('p', {}, knowledge.text)]
    this.#learns.replaceChildren(picture(this.#role, knowledge), element('div', {}, ...words))
  }

  reset(): void {
    this.#edits.clear()
    this.showList(this.#kind)
  }

  entries(): Entry[] {
    return readList(this.#box.value, this.#role, this.#kind)
  }
}
