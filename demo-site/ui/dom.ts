/** Builds the page from nodes. A string always becomes text, never markup. */

export type Child = Node | string

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id)
  if (!found) throw new Error(`The page has no #${id}.`)
  return found as T
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const node = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value)
  node.append(...children)
  return node
}

export type Figure = [name: string, value: string, note?: string]

/** Fills a `dl`. */
export function showFigures(list: HTMLElement, figures: Figure[]): void {
  const tile = ([name, value, note]: Figure): HTMLElement =>
    element('div', {}, element('dt', {}, name), element('dd', {}, value, element('small', {}, note ?? '')))
  list.replaceChildren(...figures.map(tile))
}

/** A table in a box that scrolls, also by keyboard. */
export function table(label: string, headings: string[], rows: Child[][]): HTMLElement {
  const head = element('tr', {}, ...headings.map((heading) => element('th', { scope: 'col' }, heading)))
  const body = rows.map((cells) => element('tr', {}, ...cells.map((cell) => element('td', {}, cell))))
  const whole = element('table', {}, element('thead', {}, head), element('tbody', {}, ...body))
  return element('div', { class: 'rows', role: 'group', tabindex: '0', 'aria-label': label }, whole)
}
