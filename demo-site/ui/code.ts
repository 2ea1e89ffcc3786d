/** Shows JavaScript with its comments, strings and keywords marked. */

import { element } from './dom.js'

const TOKEN = /(\/\/.*|'[^'\n]*'|\b(?:import|from|const|async|await)\b)/

export function showCode(target: HTMLElement, source: string): void {
  const kindOf = (token: string): string =>
    token.startsWith('//') ? 'comment' : token[0] === "'" ? 'string' : 'keyword'
  const parts = source.split(TOKEN).map((part, at) => (at % 2 ? element('span', { class: kindOf(part) }, part) : part))
  target.replaceChildren(...parts)
}
