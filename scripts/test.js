/** `npm test`: builds, then runs the Rust, Node and browser tests. */

import { compilePackage, compileSeededEngines } from './lib/compile.js'
import { WASM_TARGET } from './lib/setup.js'
import { ensureChromium, ensureServers } from './lib/setup-tests.js'
import { nodeTool, run } from './lib/shell.js'

await compilePackage()
await compileSeededEngines()
await ensureChromium()
ensureServers()

run([
  'cargo',
  'test',
  '--locked',
  ...['kernels', 'core', 'fhe', 'fuzz'].flatMap((name) => ['--package', `hushset-${name}`]),
])
run(['cargo', 'test', '--locked', '--package', 'hushset-kernels', '--tests', '--target', WASM_TARGET])
run([...nodeTool('vitest/vitest.mjs'), 'run', '--config', 'tests/vitest.config.js'])
run([...nodeTool('@playwright/test/cli.js'), 'test', '--config', 'tests/playwright.config.js'])
