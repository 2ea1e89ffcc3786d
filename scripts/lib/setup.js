/**
 * Installs what is missing. Each step takes what is already there, then the usual route, then a
 * fallback. Tools go in a cache outside the checkout, which HUSHSET_CACHE overrides.
 */

import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { attempt, isPreparing, output, prependToPath, root, run, say, stop, which } from './shell.js'

export const cache =
  process.env.HUSHSET_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'hushset')

export const WASM_TARGET = 'wasm32-unknown-unknown'
const WASM_PACK = '0.15.1'
/** A release for which conda-forge has the WebAssembly target. */
const CONDA_RUST = '1.96.0'

/** @param {string} [folder] */
export function ensurePackages(folder = root) {
  const lock = createHash('sha256')
    .update(readFileSync(join(folder, 'package-lock.json')))
    .digest('hex')
  const stamp = join(folder, 'node_modules', '.hushset-lock')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return
  // An install that is still under way has just put them there.
  if (isPreparing && process.env.npm_command !== 'pack' && existsSync(join(folder, 'node_modules', 'binaryen'))) return
  say('installing npm packages')
  run(['npm', 'ci', '--ignore-scripts', '--include=dev', '--no-dry-run', '--no-global'], { cwd: folder })
  writeFileSync(stamp, lock)
}

/** @param {string[]} packages */
export function installWithApt(packages) {
  if (process.getuid?.() !== 0 || !which('apt-get')) return
  say(`installing ${packages.join(' and ')} with apt`)
  attempt(['apt-get', 'update', '-qq'])
  attempt(['apt-get', 'install', '-y', '-qq', ...packages], { env: { DEBIAN_FRONTEND: 'noninteractive' } })
}

/**
 * @param {string} prefix
 * @param {string[]} packages
 */
export function installWithConda(prefix, packages) {
  const conda = ['micromamba', 'mamba', 'conda'].find(which)
  if (!conda) return
  say(`installing ${packages.join(' and ')} from conda-forge`)
  attempt([
    conda,
    'create',
    '--yes',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    ...packages,
  ])
}

/** @returns {boolean} */
function hasRustWithTarget() {
  const least = readFileSync(join(root, 'Cargo.toml'), 'utf8').match(/rust-version = "1\.(\d+)"/)?.[1]
  const minor = output(['rustc', '--version']).match(/ 1\.(\d+)/)?.[1]
  return (
    Number(minor) >= Number(least) && existsSync(output(['rustc', '--print', 'target-libdir', '--target', WASM_TARGET]))
  )
}

function ensureRust() {
  if (!which('cargo')) prependToPath(join(homedir(), '.cargo', 'bin'))
  if (hasRustWithTarget()) return
  const prefix = join(cache, `rust-${CONDA_RUST}`)
  if (which('rustup') && !existsSync(prefix)) {
    say(`adding Rust's ${WASM_TARGET} target`)
    if (attempt(['rustup', 'target', 'add', WASM_TARGET]) && hasRustWithTarget()) return
  }
  prependToPath(join(prefix, 'bin'))
  if (hasRustWithTarget()) return
  installWithConda(prefix, [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`])
  if (!hasRustWithTarget())
    stop(`a current Rust with the ${WASM_TARGET} target is needed. Get it from https://rustup.rs.`)
}

/**
 * @param {string} crate
 * @param {string} version
 * @param {string[]} programs
 */
function ensureCargoTool(crate, version, programs) {
  const isThere = () => programs.every((program) => output([program, '--version']).split(' ').includes(version))
  if (isThere()) return
  const prefix = join(cache, `${crate}-${version}`)
  prependToPath(join(prefix, 'bin'))
  if (isThere()) return
  say(`building ${crate} ${version}, which takes a few minutes, once`)
  const install = ['cargo', 'install', crate, '--version', version, '--debug', '--quiet', '--root', prefix]
  if (attempt([...install, '--locked'])) return
  say('trying again without its lock file')
  run(install)
}

export function ensureBuildTools() {
  ensurePackages()
  ensureRust()
  if (!which('cc') && process.platform !== 'win32') stop('a C compiler is needed, for linking. Install gcc or clang.')
  ensureCargoTool('wasm-pack', WASM_PACK, ['wasm-pack'])
  // The tool and the crate must be of one version.
  const bindgen = readFileSync(join(root, 'Cargo.lock'), 'utf8').match(/name = "wasm-bindgen"\s+version = "(.+)"/)?.[1]
  ensureCargoTool('wasm-bindgen-cli', bindgen ?? '', ['wasm-bindgen', 'wasm-bindgen-test-runner'])
}

export function ensureRustLinters() {
  if (output(['cargo', 'clippy', '--version']) && output(['cargo', 'fmt', '--version'])) return
  say('adding clippy and rustfmt')
  run(['rustup', 'component', 'add', 'clippy', 'rustfmt'])
}
