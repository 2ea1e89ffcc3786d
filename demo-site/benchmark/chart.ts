/** One size's scores as bars. */

import { element } from '../ui/dom.js'
import { byteSize, count, duration } from '../ui/format.js'
import type { MethodName, Score } from './messages.js'

const LABELS: Record<MethodName, [name: string, privacy: string]> = {
  hushset: ['Hushset', 'Private'],
  hash: ['Hash and compare', 'Insecure: hashes can be guessed'],
  set: ['Plain Set', 'Insecure: hands over the list'],
}

export function chart(size: number, scores: Score[]): HTMLElement {
  const longest = Math.max(...scores.map(({ ms }) => ms))
  const rows = scores.map(({ method, ms, bytes }) => {
    const [name, privacy] = LABELS[method]
    const bar = element('div', { class: 'bar' })
    bar.style.width = `${(100 * ms) / longest}%`
    const traffic = element('small', {}, bytes === undefined ? '' : `${byteSize(bytes)} exchanged`)
    return element(
      'div',
      { class: method === 'hushset' ? 'race private' : 'race' },
      element('div', {}, element('strong', {}, name), element('small', {}, privacy)),
      bar,
      element('div', { class: 'time' }, duration(ms), traffic),
    )
  })
  const head = element(
    'div',
    { class: 'card-head' },
    element('h2', {}, `${count(size)} items a side`),
    element('span', { class: 'badge' }, `All found the right ${count(size / 2)}`),
  )
  return element('section', { class: 'card' }, head, ...rows)
}
