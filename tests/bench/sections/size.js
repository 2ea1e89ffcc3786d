// What a page downloads.

import { gzipSync } from 'node:zlib'
import { bundle } from '../../support/browser.js'
import { heading, row } from '../report.js'

export async function size() {
  heading('Browser entries, minified and gzipped')
  for (const [entry, target] of [
    ['hushset', { atMost: 250 }],
    ['hushset/discovery', {}],
  ]) {
    const gzipped = gzipSync(await bundle(`export * from '${entry}'`), { level: 9 })
    row(`\`${entry}\``, gzipped.length / 1000, ' kB', target)
  }
}
