// The tarball, in Node and the other runtimes.

import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { example, launch, places, run } from './support.js'

const { app, clean, tarball, tools } = places
const BOTH = 'native 4998,4999 200\nwasm 4998,4999 200\n'

test('it has the addon, and neither source nor an install script', () => {
  const { scripts } = JSON.parse(readFileSync(join(clean, 'node_modules/hushset/package.json')))
  const lock = JSON.parse(readFileSync(join(clean, 'package-lock.json')))
  expect(places.files).toContain(`dist/native/${process.platform}-${process.arch}.node`)
  expect(places.files.filter((path) => !/^(dist|docs)\/|^(LICENSE|README|package\.json)/.test(path))).toEqual([])
  expect(Object.keys(scripts).filter((name) => name.endsWith('install'))).toEqual([])
  expect(Object.values(lock.packages).filter((entry) => entry.hasInstallScript)).toEqual([])
})

test('Node imports it, with no Rust on the path', async () => {
  expect((await run(clean, [process.execPath, 'both.mjs'], { PATH: '' })).all).toBe(BOTH)
})

test('Node requires the same modules, and a loader that cannot gets CommonJS', async () => {
  expect((await run(clean, 'node required.cjs')).all).toBe('a native true true\n')
  expect((await run(clean, 'node --no-experimental-require-module required.cjs')).all).toBe('a native true false\n')
})

test('the installed command runs', async () => {
  writeFileSync(join(clean, 'a.csv'), 'tel,name\n020 7946 0018,Ann\n020 7946 0019,Bo\n')
  writeFileSync(join(clean, 'b.jsonl'), '{"tel":"+442079460019"}\n')
  const { stdout } = await run(
    clean,
    'node_modules/.bin/hushset intersect a.csv b.jsonl --key tel --normalize phone --region GB',
  )
  expect(stdout).toBe('tel,name\n020 7946 0019,Bo\n')
})

test('a server bundle that leaves the addon behind uses WebAssembly', async () => {
  await run(app, 'esbuild required.cjs --bundle --platform=node --log-level=error --outfile=bundled/server.cjs')
  expect((await run(app, 'node bundled/server.cjs')).stdout).toMatch(/^a wasm/)
})

/** Their packages' install scripts would only copy these. */
function binaryOf(scope, prefix, path) {
  const arches = [process.arch, { arm64: 'aarch64', x64: '64' }[process.arch]]
  const names = arches.flatMap((arch) => ['', '-glibc'].map((libc) => `${prefix}${process.platform}-${arch}${libc}`))
  return (
    names.map((name) => join(tools, 'node_modules', scope, name, path)).find(existsSync) ??
    expect.fail(`${scope} did not install`)
  )
}

test('Deno runs it', async () => {
  const env = { DENO_DIR: join(places.folder, 'deno') }
  expect((await run(clean, [binaryOf('@deno', '', 'deno'), 'run', '--allow-all', 'both.mjs'], env)).stdout).toBe(BOTH)
})

test('Bun runs it', async () => {
  expect((await run(clean, [binaryOf('@oven', 'bun-', 'bin/bun'), 'both.mjs'])).stdout).toBe(BOTH)
})

test('an edge runtime runs the slim entry', async () => {
  await run(app, 'esbuild edge.js --bundle --format=esm --conditions=workerd --external:./hushset.wasm --outdir=edge')
  cpSync(join(app, 'node_modules/hushset/dist/assets/hushset.wasm'), join(app, 'edge/hushset.wasm'))
  const { url, said } = await launch(
    app,
    `${binaryOf('@cloudflare', 'workerd-', 'bin/workerd')} serve edge.capnp --socket-addr http=127.0.0.1:{port}`,
  )
  expect(await (await fetch(url)).text(), said()).toBe('2998,2999')
})

test('the Express example shares its port', async () => {
  const { port } = await launch(example('express'), 'node server.js')
  expect((await run(example('express'), 'node client.js', { PORT: `${port}` })).all).toBe('ann@example.com\n')
})

test('publint and are-the-types-wrong pass', async () => {
  expect((await run(app, `publint run ${tarball} --strict`)).stdout).not.toMatch(/Errors|Warnings/)
  expect((await run(app, `attw ${tarball} --no-definitely-typed`)).stdout).toContain('No problems found')
})

const STRICT = '--strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess --noEmit --target es2022'
const NEWEST_TSC = `node ${join(process.cwd(), 'node_modules/typescript/bin/tsc')}`

test.each([
  [
    'a page, with no Node types',
    'clean',
    'tsc',
    '--module esnext --moduleResolution bundler --lib es2022,dom',
    ['web-types.ts'],
  ],
  [
    'the same on the newest compiler',
    'clean',
    NEWEST_TSC,
    '--module esnext --moduleResolution bundler --lib es2022,dom',
    ['web-types.ts'],
  ],
  [
    'a server, with no DOM',
    'app',
    'tsc',
    '--module nodenext --lib es2022 --types node',
    ['web-types.ts', 'server-types.ts'],
  ],
  [
    'a CommonJS server',
    'app',
    'tsc',
    '--module node16 --lib es2022 --types node',
    ['web-types.cts', 'server-types.cts'],
  ],
  [
    'one on the old resolution',
    'app',
    'tsc',
    '--module commonjs --moduleResolution node10 --lib es2022 --types node',
    ['web-types.ts', 'server-types.ts'],
  ],
])('a strict consumer compiles without skipLibCheck: %s', async (_, place, compiler, flags, files) => {
  for (const file of files.filter((name) => name.endsWith('.cts')))
    cpSync(join(app, file.replace('.cts', '.ts')), join(app, file))
  expect((await run(places[place], `${compiler} ${STRICT} ${flags} ${files.join(' ')}`)).all).toBe('')
})

test('the example projects pass the type checker', async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    checkJs: true,
    skipLibCheck: true,
    target: 'es2022',
    module: 'preserve',
    jsx: 'react-jsx',
  }
  writeFileSync(
    join(app, 'examples.json'),
    JSON.stringify({
      compilerOptions: { ...compilerOptions, maxNodeModuleJsDepth: 0 },
      include: ['examples/*/**/*'],
      exclude: ['**/build', '**/dist', '**/api'],
    }),
  )
  expect((await run(app, 'tsc --project examples.json')).all).toBe('')
})

test('the public names and types are those on record', async () => {
  const entries = ['', '/node', '/discovery', '/slim', '/discovery/slim', '/circuit', '/files', '/normalize'].map(
    (path) => `hushset${path}`,
  )
  const listing = `for (const entry of ${JSON.stringify(entries)}) console.log('//', entry + ':', Object.keys(await import(entry)).join(', '))`
  const names = (await run(app, [process.execPath, '--input-type=module', '--eval', listing])).stdout
  // The slim entries repeat the others, and add only `init`.
  const lines = entries.map((entry) => `export ${entry.endsWith('slim') ? '{ init }' : '*'} from '${entry}'`)
  writeFileSync(
    join(app, 'surface.ts'),
    [...new Set(lines.map((line) => line.replace('discovery/slim', 'slim')))].join('\n'),
  )
  const compilerOptions = { module: 'nodenext', target: 'esnext', strict: true, types: ['node'] }
  writeFileSync(join(app, 'surface.json'), JSON.stringify({ compilerOptions, files: ['surface.ts'] }))
  await run(
    app,
    'dts-bundle-generator --silent --no-banner --no-check --sort --project surface.json -o surface.txt --external-inlines hushset -- surface.ts',
  )
  const types = readFileSync(join(app, 'surface.txt'), 'utf8').replace(/^\s*\/\*\*[\s\S]*?\*\/\n/gm, '')
  await expect(`${names}\n${types}`).toMatchFileSnapshot('../frozen/types.txt')
})
