/** `npm run bench`: builds, then measures. Arguments choose sections. */

import { join } from 'node:path'
import { compilePackage } from './lib/compile.js'
import { ensurePackages } from './lib/setup.js'
import { ensureChromium } from './lib/setup-tests.js'
import { root, run } from './lib/shell.js'

await compilePackage()
await ensureChromium()
ensurePackages(join(root, 'tests', 'bench'))
run([process.execPath, 'tests/bench/run.js', ...process.argv.slice(2)])
