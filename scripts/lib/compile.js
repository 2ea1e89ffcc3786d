/** Compiles the package into dist/, and the seeded engines that only tests use into build/seeded/. */

import { createHash } from 'node:crypto'
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { embed, writeCommonJs, writeStandalone } from './distribute.js'
import { ensureBuildTools } from './setup.js'
import { nodeTool, root, run, say, stop, write } from './shell.js'
import { shrink } from './shrink.js'

/** @typedef {{ name: string, flags: string[], env: { CARGO_TARGET_DIR: string } }} Flavour */

const target = process.env.CARGO_TARGET_DIR ?? join(root, 'target')
/** @type {Flavour} */
const RELEASE = { name: 'release', flags: [], env: { CARGO_TARGET_DIR: target } }
/** Its own target folder keeps a seeded artefact from ever being mistaken for the real one. @type {Flavour} */
const SEEDED = { name: 'seeded', flags: ['--features', 'seeded'], env: { CARGO_TARGET_DIR: join(target, 'seeded') } }

/** @typedef {{ name: string, crate: string, library: string, worker: string, assets: [wasm: string, worker: string] }} Module */

/** @type {Module} */
const SESSIONS = {
  name: 'sessions',
  crate: 'wasm',
  library: 'hushset_wasm',
  worker: 'engine/worker.js',
  assets: ['hushset.wasm', 'worker.js'],
}
/** @type {Module} */
const DIRECTORY = {
  name: 'directory',
  crate: 'wasm/directory',
  library: 'hushset_wasm_directory',
  worker: 'directory/worker.js',
  assets: ['discovery.wasm', 'discovery-worker.js'],
}

/** @type {Module} */
const FHE = {
  name: 'fhe',
  crate: 'wasm/fhe',
  library: 'hushset_wasm_fhe',
  worker: 'fhe/worker.js',
  assets: ['fhe.wasm', 'fhe-worker.js'],
}

/**
 * @param {Module} module
 * @param {Flavour} flavour
 * @returns {Promise<{ gzipped: Buffer, glue: string }>}
 */
async function compileWasm({ name: part, crate, library }, { name, flags, env }) {
  say(`compiling the ${name} WebAssembly module for ${part}`)
  const folder = join(root, 'build', name, part)
  const settings = ['--target', 'no-modules', '--mode', 'no-install', '--no-opt', '--no-pack', '--no-typescript']
  const cargo = ['--locked', ...flags]
  run(['wasm-pack', '--quiet', 'build', crate, '--profile', 'wasm', '--out-dir', folder, ...settings, '--', ...cargo], {
    env,
  })

  const [plain, optimised, stamp] = [
    join(folder, `${library}_bg.wasm`),
    join(folder, 'optimised.wasm'),
    join(folder, 'stamp'),
  ]
  const keepsNames = Boolean(process.env.HUSHSET_NAMES)
  const inputs = [readFileSync(plain), readFileSync(new URL('shrink.js', import.meta.url)), `${keepsNames}`]
  const digest = inputs.reduce((hash, input) => hash.update(input), createHash('sha256')).digest('hex')
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
    await shrink(plain, optimised, keepsNames)
    write(stamp, digest)
  }
  return {
    gzipped: readFileSync(`${optimised}.gz`),
    glue: wrapGlue(readFileSync(join(folder, `${library}.js`), 'utf8')),
  }
}

/**
 * wasm-bindgen's glue keeps one instance for good. This keeps all but its asynchronous loader, in a
 * function that makes an instance for each call. An instance is dropped whole, so it needs no
 * finaliser, and one would throw on a run that had trapped.
 * @param {string} script
 * @returns {string}
 */
function wrapGlue(script) {
  const parts = script.match(
    /script_src = .+\n +\}\n([\s\S]+)async function __wbg_load[\s\S]+(function initSync[\s\S]+?\n {4}\}\n)/,
  )
  if (!parts) stop("wasm-bindgen's glue has changed shape. Update wrapGlue in scripts/lib/compile.js.")
  const body = ['const exports = {}, FinalizationRegistry = undefined', parts[1], parts[2], 'initSync({ module })']
  return `export function instantiate(module) {\n${body.join('\n')}\nreturn exports\n}\n`
}

/**
 * @param {Flavour} flavour
 * @param {string} destination
 */
function compileAddon({ name, flags, env }, destination) {
  say(`compiling the ${name} native addon`)
  run(['cargo', 'build', '--release', '--locked', '--quiet', '--package', 'hushset-node', ...flags], { env })
  /** @type {Partial<Record<string, string>>} */
  const libraries = { win32: 'hushset_node.dll', darwin: 'libhushset_node.dylib' }
  mkdirSync(dirname(destination), { recursive: true })
  rmSync(destination, { force: true })
  copyFileSync(join(env.CARGO_TARGET_DIR, 'release', libraries[process.platform] ?? 'libhushset_node.so'), destination)
}

export function compileReleaseAddon() {
  compileAddon(RELEASE, join(root, 'dist', 'native', `${process.platform}-${process.arch}.node`))
}

export async function compilePackage() {
  ensureBuildTools()
  const dist = join(root, 'dist')
  const modules = []
  for (const module of [SESSIONS, DIRECTORY, FHE]) modules.push({ ...module, ...(await compileWasm(module, RELEASE)) })
  rmSync(dist, { recursive: true, force: true })
  compileReleaseAddon()

  say('compiling the TypeScript')
  run([...nodeTool('typescript/bin/tsc'), '--project', 'tsconfig.json'])
  chmodSync(join(dist, 'cli', 'main.js'), 0o755)
  for (const module of modules) await embed(module, dist)
  await writeCommonJs(dist)
  await writeStandalone(dist)
}

export async function compileSeededEngines() {
  const folder = join(root, 'build', 'seeded')
  write(join(folder, 'glue.js'), (await compileWasm(SESSIONS, SEEDED)).glue)
  compileAddon(SEEDED, join(folder, 'addon.node'))
}
