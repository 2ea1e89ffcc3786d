/** `npm run lint`: formatters, linters and the type checker, with warnings as errors. */

import { compilePackage } from './lib/compile.js'
import { ensureRustLinters, WASM_TARGET } from './lib/setup.js'
import { nodeTool, run, say } from './lib/shell.js'

// The demo and the examples are checked against the package's own declarations.
await compilePackage()
ensureRustLinters()

const clippy = ['cargo', 'clippy', '--locked', '--quiet', '--all-targets']
const wasmCrates = ['hushset-wasm', 'hushset-wasm-directory', 'hushset-wasm-fhe', 'hushset-kernels']
const forWasm = ['--target', WASM_TARGET, ...wasmCrates.flatMap((crate) => ['--package', crate])]
say('checking the Rust')
run(['cargo', 'fmt', '--all', '--check'])
for (const features of [[], ['--all-features']]) {
  for (const scope of [['--workspace'], forWasm]) run([...clippy, ...scope, ...features, '--', '--deny', 'warnings'])
}
say('checking the TypeScript and JavaScript')
run([...nodeTool('@biomejs/biome/bin/biome'), 'ci', '--error-on-warnings'])
run([...nodeTool('typescript/bin/tsc'), '--project', 'tsconfig.check.json'])
