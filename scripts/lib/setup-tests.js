/** Installs the browsers, servers and compilers that only the tests need, in the way of setup.js. */

import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { cache, installWithApt, installWithConda } from './setup.js'
import { attempt, nodeTool, output, prependToPath, say, stop, which } from './shell.js'

const EMSCRIPTEN_TARGET = 'wasm32-unknown-emscripten'
/** A pair that conda-forge has, and that link together. */
const [CONDA_EMSCRIPTEN, ITS_RUST] = ['4.0.9', '1.93.1']

/** Sets HUSHSET_CHROMIUM to the browser that the tests and the benchmark drive. */
export async function ensureChromium() {
  const { chromium } = await import('@playwright/test')
  const find = () =>
    [
      process.env.HUSHSET_CHROMIUM,
      ...['chromium', 'chromium-browser', 'google-chrome'].map(which),
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      chromium.executablePath(),
    ].find((path) => path && existsSync(path))
  if (!find()) installWithApt(['chromium'])
  if (!find()) {
    say("installing Playwright's Chromium")
    attempt([...nodeTool('playwright-core/cli.js'), 'install', 'chromium'])
  }
  process.env.HUSHSET_CHROMIUM = find() ?? stop('Chromium is needed. Install it, or set HUSHSET_CHROMIUM to its path.')
}

/** Puts Redis and nginx on the path. The tests start their own, on loopback. */
export function ensureServers() {
  const prefix = join(cache, 'servers')
  const folders = ['/usr/sbin', join(prefix, 'bin'), join(prefix, 'sbin')]
  process.env.PATH = [process.env.PATH, ...folders].join(delimiter)
  const missing = () => ['redis-server', 'nginx'].filter((program) => !which(program))
  // conda-forge goes first, since a system's packages also start them as services.
  if (missing().length > 0) installWithConda(prefix, missing())
  if (missing().length > 0) installWithApt(missing())
  if (missing().length > 0) stop(`the tests need ${missing().join(' and ')}. Install from your system's packages.`)
}

/** Sets HUSHSET_FIREFOX. */
export function ensureFirefox() {
  const find = () =>
    [
      process.env.HUSHSET_FIREFOX,
      ...['firefox', 'firefox-esr'].map(which),
      '/Applications/Firefox.app/Contents/MacOS/firefox',
    ].find((path) => path && existsSync(path))
  if (!find()) installWithApt(['firefox-esr'])
  process.env.HUSHSET_FIREFOX = find() ?? stop('Firefox is needed. Install it, or set HUSHSET_FIREFOX to its path.')
}

export function ensureActionlint() {
  const prefix = join(cache, 'actionlint')
  prependToPath(join(prefix, 'bin'))
  if (!which('actionlint')) installWithConda(prefix, ['actionlint'])
  if (!which('actionlint'))
    attempt(['go', 'install', 'github.com/rhysd/actionlint/cmd/actionlint@v1.7.7'], {
      env: { GOBIN: join(prefix, 'bin') },
    })
  if (!which('actionlint')) stop('actionlint is needed. Install it from https://github.com/rhysd/actionlint.')
}

/** Sets HUSHSET_EMSCRIPTEN_PATH to a PATH on which emcc and a Rust with its target are found. */
export function ensureEmscripten() {
  process.env.HUSHSET_EMSCRIPTEN_PATH = process.env.PATH
  const hasTarget = () => existsSync(output(['rustc', '--print', 'target-libdir', '--target', EMSCRIPTEN_TARGET]))
  if (which('emcc') && (hasTarget() || attempt(['rustup', 'target', 'add', EMSCRIPTEN_TARGET]))) return
  const prefix = join(cache, `emscripten-${CONDA_EMSCRIPTEN}`)
  const isThere = () => existsSync(join(prefix, 'bin', 'emcc'))
  if (!isThere())
    installWithConda(prefix, [
      `emscripten=${CONDA_EMSCRIPTEN}`,
      `rust=${ITS_RUST}`,
      `rust-std-${EMSCRIPTEN_TARGET}=${ITS_RUST}`,
    ])
  if (!isThere()) stop('Emscripten is needed. Put emcc on the path, or install micromamba.')
  process.env.HUSHSET_EMSCRIPTEN_PATH = `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`
}
