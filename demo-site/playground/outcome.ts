/** Shows whichever fields a party's result has. */

import { element, type Figure, showFigures, table } from '../ui/dom.js'
import { count, hex } from '../ui/format.js'
import type { Entry } from './lists.js'
import type { Result } from './types.js'

const code = (text: string): HTMLElement => element('code', {}, text)

/** A table from columns of one length, named after the last. */
function columns(named: Record<string, Array<Node | string>>): HTMLElement {
  const [headings, cells] = [Object.keys(named), Object.values(named)]
  const rows = (cells[0] ?? []).map((_, row) => cells.map((column) => column[row] ?? ''))
  return table(headings.at(-1) ?? '', headings, rows)
}

export function outcome(result: Result, list: Entry[]): HTMLElement[] {
  const { items, values, size, sum, reached, isReleased, total, ids, universe, shares } = result
  const figures: Figure[] = []
  if (size !== undefined) figures.push(['In common', count(size)])
  if (sum !== undefined) figures.push(['Sum', count(sum)])
  if (reached !== undefined) figures.push(['Reached', reached ? 'Yes' : 'No'])
  if (total !== undefined) figures.push(['Total', isReleased ? count(total) : 'Withheld'])
  figures.push(['Size of the other list', count(result.stats.peerSize)])
  const tiles = element('dl', { class: 'figures' })
  showFigures(tiles, figures)

  const parts: HTMLElement[] = [tiles]
  if (items?.length) parts.push(columns({ Items: items, ...(values && { Values: values }) }))
  if (ids) parts.push(columns({ Items: list.map(String), Ids: ids.map((id) => code(id ?? 'skipped')) }))
  if (universe) parts.push(columns({ 'All ids': universe.map(code) }))
  if (shares) parts.push(columns({ Shares: shares.map((share) => code(hex(share))) }))
  return parts
}
