// What a page downloads.

import { gzipSync } from 'node:zlib'
import { bundle, eagerScripts } from '../../support/browser.js'
import { heading, row } from '../report.js'

const kilobytes = (script) => gzipSync(script, { level: 9 }).length / 1000

export async function size() {
  heading('Browser entries, minified and gzipped')
  for (const [entry, target] of [
    ['hushset', { atMost: 250 }],
    ['hushset/discovery', {}],
  ]) {
    const scripts = await eagerScripts(`export * from '${entry}'`)
    row(
      `\`${entry}\``,
      scripts.reduce((sum, script) => sum + kilobytes(script), 0),
      ' kB',
      target,
    )
  }
  row(
    'The script for `fhe`, when it is used',
    kilobytes(await bundle("export * from '../../dist/fhe/inline.js'")),
    ' kB',
  )
}
