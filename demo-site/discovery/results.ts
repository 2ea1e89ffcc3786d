/** Shows a search from both ends: what the visitor learned, and what the server was sent. */

import { byId, element, showFigures, table } from '../ui/dom.js'
import { byteSize, count, duration, hex, plural } from '../ui/format.js'
import type { Search, Sent } from './search.js'
import { service } from './service.js'

const POINT_BYTES = 32
const SKIPPED_SHOWN = 5

const isFile = ({ path }: Sent): boolean => path.includes('/directory/files/')

function showMatches({ items, labels = [] }: Search): void {
  const rows = items.map((item, at) => [item, element('span', { class: 'handle' }, String(labels[at]))])
  const none = element(
    'p',
    { class: 'muted' },
    'The users are generated, so real contacts will not match. Try user7@example.com.',
  )
  byId('matches').replaceChildren(rows.length > 0 ? table('Matches', ['Your contact', 'Handle'], rows) : none)
}

function showCosts({ stats, requests, ms }: Search): void {
  const isCached = !requests.some(isFile)
  const downloaded = stats.phases.find(({ name }) => name === 'download')?.bytesReceived ?? 0
  const answer = stats.phases.find(({ name }) => name === 'evaluate')?.bytesReceived ?? 0
  showFigures(byId('costs'), [
    ['Time', duration(ms), 'from start to end'],
    isCached
      ? ['Directory', 'Cached', `${byteSize(service.downloadBytes)} saved`]
      : ['Directory', byteSize(downloaded), 'first download'],
    ['Query', byteSize(stats.bytesSent), `${byteSize(answer)} came back`],
  ])
}

function showLeftOut(skipped: string[], duplicates: number): void {
  const examples = skipped.slice(0, SKIPPED_SHOWN).map((entry) => `“${entry.slice(0, 60)}”`)
  if (skipped.length > SKIPPED_SHOWN) examples.push('…')
  const notes = [
    skipped.length > 0 && `Skipped ${count(skipped.length)} with no usable address or number: ${examples.join(', ')}.`,
    duplicates > 0 && `Left out ${plural(duplicates, 'repeat')}.`,
  ]
  byId('left-out').textContent = notes.filter(Boolean).join(' ')
}

function showWire(requests: Sent[]): void {
  const bodies = requests.flatMap(({ body }) => body ?? [])
  const lines = bodies.flatMap((body) => hex(body).match(new RegExp(`.{1,${2 * POINT_BYTES}}`, 'g')) ?? [])
  byId('bytes').replaceChildren(...lines.map((line) => element('li', {}, line)))
  byId('request-count').textContent = `All ${plural(requests.length, 'request')}`
  const rows = requests.map(({ method, path, body }) => [`${method} ${path}`, body ? byteSize(body.length) : 'none'])
  byId('requests').replaceChildren(table('Requests', ['Request', 'Body'], rows))
}

/** Gives a sentence that sums it up. */
export function showSearch(found: Search, entered: number, skipped: string[]): string {
  showMatches(found)
  showCosts(found)
  showLeftOut(skipped, found.stats.duplicates)
  showWire(found.requests)
  const searched = plural(entered - skipped.length - found.stats.duplicates, 'contact')
  return `${count(found.size)} of ${searched} ${found.size === 1 ? 'uses' : 'use'} the service`
}
