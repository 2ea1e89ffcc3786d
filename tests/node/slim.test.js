// The slim entry's sources, and what the browser entries ask of a platform.

import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { init, pair } from '../../dist/slim/index.node.js'
import { bundle } from '../support/browser.js'
import { failure, served } from '../support/sessions.js'

const PATH = 'dist/assets/hushset.wasm'
const BYTES = readFileSync(PATH)

test('before init, a session says to call it', async () => {
  expect((await failure(pair())).message).toContain('Call init first')
})

test.each([
  ['a module', () => new WebAssembly.Module(BYTES)],
  ['bytes', () => BYTES],
  ['an ArrayBuffer', () => new Uint8Array(BYTES).buffer],
  ['a file URL', () => pathToFileURL(PATH)],
  ['a promised response', async () => new Response(BYTES)],
])('init takes %s, and need not be awaited', async (_, source) => {
  init(source())
  const [{ items, stats }] = await Promise.all(
    (await pair()).map((session, side) => session.intersect(['a', `${side}`]).finally(() => session.close())),
  )
  expect([items, stats.engine]).toEqual([['a'], 'wasm'])
})

test.each([
  ['a web page', () => new Response('<!doctype html>'), 'INVALID_INPUT'],
  ['the other module', () => readFileSync('dist/assets/discovery.wasm'), 'INVALID_INPUT'],
  ['nothing', () => undefined, 'INVALID_INPUT'],
  ['a URL that refuses', async () => (await served({}, () => {})).url.replace('ws', 'http'), 'DISCONNECTED'],
])('init refuses %s, and so does the next call', async (_, source, code) => {
  expect([(await failure(init(source()))).code, (await failure(pair())).code]).toEqual([code, code])
})

const inNode = (flags, program) =>
  execFileSync(process.execPath, [...flags, '--input-type=module'], { input: program, stdio: 'pipe' }).toString()

// Without SSE4.1, V8 has WebAssembly but not its SIMD. Other CPUs have no such switch.
test.each(['--jitless', ...(process.arch === 'x64' ? ['--no-enable-sse4-1'] : [])])(
  'with %s, the error names SIMD',
  async (flag) => {
    const program = await bundle(
      "import { pair } from 'hushset'; pair().catch((error) => console.log(error.code, error.message))",
    )
    expect(inNode([flag], program)).toMatch(/^UNSUPPORTED .* with SIMD/)
  },
)

test.each(['hushset', 'hushset/slim', 'hushset/discovery', 'hushset/discovery/slim'])(
  'importing %s, as a server that renders a page does, touches nothing',
  async (entry) => {
    const globals = [
      'WebAssembly',
      'Worker',
      'WebSocket',
      'MessageChannel',
      'setTimeout',
      'setInterval',
      'fetch',
      'crypto',
      'window',
      'self',
      'document',
      'navigator',
      'atob',
      'TextEncoder',
      'TextDecoder',
    ]
    const traps = `for (const name of ${JSON.stringify(globals)}) Object.defineProperty(globalThis, name, { get() { throw new Error(name) } });`
    const code = await bundle(`import * as all from '${entry}'; process.stdout.write(typeof all.HushsetError)`)
    expect(inNode([], traps + code)).toBe('function')
  },
)

test('the main entry has no phone metadata, circuit builder, file reader or command', async () => {
  const signs = {
    'hushset/normalize': 'country_calling_codes',
    'hushset/circuit': 'circuit needs a function',
    'hushset/files': 'BEGIN:VCARD',
  }
  const main = await bundle("export * from 'hushset'; export { email } from 'hushset/normalize'")
  for (const [entry, sign] of Object.entries(signs)) {
    expect([(await bundle(`export * from '${entry}'`)).includes(sign), main.includes(sign)]).toEqual([true, false])
  }
  expect(main).not.toContain('HUSHSET_TOKEN')
})

test('fhe needs its own module, which is read only when it runs', async () => {
  const run = async (protocol) =>
    Promise.all(
      (await pair()).map((session, side) =>
        session.cardinality(['a', `${side}`], { protocol }).finally(() => session.close()),
      ),
    )
  await init(BYTES)
  expect((await failure(run('fhe'))).code).toBe('UNSUPPORTED')
  await init(BYTES, { fheWasm: pathToFileURL(PATH) })
  expect((await run('dh'))[0].size).toBe(1)
  expect((await failure(run('fhe'))).message).toContain('fhe.wasm')
  await init(BYTES, { fheWasm: pathToFileURL('dist/assets/fhe.wasm') })
  expect((await run('fhe'))[0].size).toBe(1)
})
