// `npm run bench [section...]`. docs/performance.md gives the method.

import { cpus } from 'node:os'
import { missed } from './report.js'
import { auto } from './sections/auto.js'
import { circuit } from './sections/circuit.js'
import { buckets, command } from './sections/command.js'
import { privateId, threads, union } from './sections/curve.js'
import { build, download } from './sections/discovery.js'
import { fhe, labels, passwords, unbalanced } from './sections/fhe.js'
import { kkrt, scale, socket, vole } from './sections/intersect.js'
import { malicious } from './sections/malicious.js'
import { cardinality, small } from './sections/psijs.js'
import { size } from './sections/size.js'
import { B } from './setups.js'

const sections = {
  kkrt,
  socket,
  vole,
  auto,
  malicious,
  small,
  cardinality,
  union,
  privateId,
  circuit,
  threads,
  command,
  buckets,
  download,
  build,
  fhe,
  labels,
  passwords,
  unbalanced,
  scale,
  size,
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)
const unknown = chosen.find((name) => !Object.hasOwn(sections, name))
if (unknown) throw new Error(`There is no section '${unknown}'. Choose from ${Object.keys(sections).join(', ')}.`)
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`)
await B.run()
for (const name of chosen) await sections[name]()
B.stop()
console.log(missed.length > 0 ? `\nMissed: ${missed.join('; ')}.` : '\nEvery target is met.')
