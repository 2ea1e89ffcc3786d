/** `npm run test:extended`: builds and packs, then uses the package from outside the checkout as its users would. */

import { compilePackage } from './lib/compile.js'
import { ensureActionlint, ensureChromium, ensureEmscripten, ensureFirefox } from './lib/setup-tests.js'
import { nodeTool, run } from './lib/shell.js'

await compilePackage()
await ensureChromium()
ensureFirefox()
ensureActionlint()
ensureEmscripten()

run(['actionlint', '.github/workflows/release.yml'])
run([...nodeTool('vitest/vitest.mjs'), 'run', '--config', 'tests/extended/vitest.config.js', ...process.argv.slice(2)])
