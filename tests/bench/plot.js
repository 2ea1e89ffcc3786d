// Draws docs/speed.svg from the tables in docs/performance.md.

import { readFileSync, writeFileSync } from 'node:fs'

/** Each group's label, and how its table's heading starts. */
const GROUPS = [
  ['intersect, kkrt, 2²⁰', '`intersect` by `kkrt`, 2^20'],
  ['intersect, vole, 2²⁰', '`intersect` by `vole`, 2^20'],
  ['malicious vole, 2²⁰', 'Malicious `intersect` by `vole`'],
  ['malicious rr17, 2¹⁶', 'Malicious `intersect` by `rr17`'],
  ['cardinality, circuit, 2¹⁶', '`cardinality` by `circuit`'],
  ['the same, slow link', 'The same with `link'],
  ['union, 2¹⁶', '`union` by `dh`'],
  ['find, download', '`find` by `download`'],
  ['find, fhe', '`find` by `fhe`, 1,000'],
]
const COLOURS = { native: '#1b7f79', wasm: '#3d6fd1', Chromium: '#d1802b' }
const [WIDTH, LEFT, TOP, BAR, GAP] = [760, 180, 64, 13, 14]
const TICKS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10]

const docs = new URL('../../docs/', import.meta.url)
const tables = readFileSync(new URL('performance.md', docs), 'utf8').split('\n### ')
const xOf = (ratio) => Math.round(LEFT + 165 * Math.log10(ratio / TICKS[0]))
const text = (x, y, words, anchor = 'start') => `<text x="${x}" y="${y}" text-anchor="${anchor}">${words}</text>`

function group([label, heading], number) {
  const [table, top] = [tables.find((table) => table.startsWith(heading)), TOP + number * (3 * BAR + GAP)]
  const bars = Object.entries(COLOURS).flatMap(([place, colour], line) => {
    const [, measured, target] = table.match(new RegExp(`^\\| ${place}[^|]*\\| ([\\d.]+) B \\| (?:≤ ([\\d.]+))?`, 'm'))
    const [y, end] = [top + line * BAR, xOf(measured)]
    return [
      `<path d="M${LEFT} ${y + BAR / 2}H${end}" stroke="#ddd"/><circle cx="${end}" cy="${y + BAR / 2}" r="4.5" fill="${colour}"/>`,
      target ? `<path d="M${xOf(target)} ${y + 1}v${BAR - 2}" stroke="#111" stroke-width="2"/>` : [],
    ].flat()
  })
  return [text(LEFT - 10, top + 1.8 * BAR, label, 'end'), ...bars]
}

const bottom = TOP + GROUPS.length * (3 * BAR + GAP)
const parts = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}" font-family="sans-serif" font-size="13" fill="#222">`,
  '<title>CPU time against the insecure way</title>',
  '<rect width="100%" height="100%" fill="#fff"/>',
  text(LEFT, 20, 'CPU time in B, the insecure way at 2²⁰. Further left is faster.'),
  ...Object.entries(COLOURS).map(
    ([place, colour], at) =>
      `<circle cx="${LEFT + 5 + 100 * at}" cy="40" r="4.5" fill="${colour}"/>${text(LEFT + 15 + 100 * at, 44, place)}`,
  ),
  `<path d="M${LEFT + 315} 34v12" stroke="#111" stroke-width="2"/>${text(LEFT + 325, 44, 'target')}`,
  ...TICKS.map(
    (tick) =>
      `<path d="M${xOf(tick)} ${TOP - 6}V${bottom}" stroke="${tick === 1 ? '#888' : '#eee'}"/>${text(xOf(tick), bottom + 16, `${tick} B`, 'middle')}`,
  ),
  ...GROUPS.flatMap(group),
  '</svg>',
]
writeFileSync(new URL('speed.svg', docs), `${parts.join('\n')}\n`)
