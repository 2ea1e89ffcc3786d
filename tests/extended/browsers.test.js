// The tarball in pages: under each bundler, under a strict policy, and in Firefox.

import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { example, launch, openBrowser, openFirefox, openTab, places, run, site } from './support.js'

const { app } = places
const ANN = 'Ann@example.com'
const STRICT = { 'content-security-policy': "default-src 'self' 'wasm-unsafe-eval'" }

async function expectInWorker(url, expected, act = () => {}) {
  const { page, seen, shown } = await openTab(url)
  await act(page)
  expect([await shown(), seen.errors, seen.workers > 0]).toEqual([expected, [], true])
}

/** Gives the folder, which has the exported assets too. */
async function bundled(entry, name) {
  const folder = join(app, 'bundled', name)
  expect(
    (await run(app, `esbuild ${entry} --bundle --minify --format=esm --log-level=warning --outfile=${folder}/main.js`))
      .all,
  ).toBe('')
  const copy = `for (const name of ['hushset.wasm', 'worker.js', 'discovery.wasm', 'discovery-worker.js']) fs.copyFileSync(require.resolve('hushset/assets/' + name), '${folder}/' + name)`
  await run(app, ['node', '--input-type=commonjs', '--eval', copy])
  return folder
}

test('with no bundler', async () => {
  await expectInWorker((await launch(example('plain-page'), 'node server.js')).url, ANN)
})

test('esbuild', async () => {
  await expectInWorker(await site(await bundled('page.js', 'esbuild'), 'main.js'), `${ANN},${ANN}`)
})

test.each(['production', 'development'])('webpack, in %s', async (mode) => {
  const { all } = await run(app, `webpack ./page.js --mode ${mode} --no-performance --output-path bundled/${mode}`)
  expect(all).toContain('compiled successfully')
  await expectInWorker(await site(join(app, 'bundled', mode), 'main.js'), `${ANN},${ANN}`)
})

test('Vite, in development and built', async () => {
  const [folder, flags] = [example('vite-react'), '--host 127.0.0.1 --port {port}']
  await expectInWorker((await launch(folder, `vite ${flags}`)).url, ANN)
  expect((await run(folder, 'vite build')).all).not.toMatch(/externalized|\beval\b/)
  await expectInWorker((await launch(folder, `vite preview ${flags}`)).url, ANN)
})

test.each(['--turbopack', '--webpack'])('Next.js, built with %s, in a page and in a route', async (bundler) => {
  const folder = example('next')
  cpSync(join(app, 'route.js'), join(folder, 'app/api/route.js'))
  // Its root is found by the nearest lock file, and here Next.js itself lies further up.
  writeFileSync(
    join(folder, 'next.config.js'),
    `export default { outputFileTracingRoot: ${JSON.stringify(places.tools)} }`,
  )
  expect((await run(folder, `next build ${bundler}`)).all).not.toMatch(/warning|not found/i)
  const { url } = await launch(folder, 'node server.js', { NODE_ENV: 'production' })
  await expectInWorker(url, ANN, (page) =>
    page.waitForLoadState('networkidle').then(() => page.getByRole('button').click()),
  )
  expect(await (await fetch(`${url}/api`)).text()).toBe('a string')
})

test('two tabs, over WebRTC', async () => {
  const [{ url }, context] = [
    await launch(example('webrtc'), 'vite --host 127.0.0.1 --port {port}'),
    await openBrowser(),
  ]
  const first = await openTab(url, context)
  await first.page.waitForLoadState('networkidle')
  const second = await openTab(url, context)
  expect([await first.shown(), await second.shown()]).toEqual(Array(2).fill('user49998, user49999'))
})

test('under a strict policy, the default entries work on the main thread', async () => {
  const { seen, shown } = await openTab(await site(await bundled('page.js', 'strict'), 'main.js', STRICT))
  expect([await shown(), seen.workers]).toEqual([`${ANN},${ANN}`, 0])
})

test('under a strict policy, the slim entries use Workers and break no rule', async () => {
  const folder = await bundled('slim-page.js', 'slim')
  expect(readFileSync(join(folder, 'main.js')).length).toBeLessThan(70_000)
  await expectInWorker(await site(folder, 'main.js', STRICT), `${ANN},${ANN}`)
})

test('a worker script that is stale or missing leaves the work to the main thread, and a stale module is refused', async () => {
  const folder = await bundled('slim-page.js', 'stale')
  const [url, context] = [await site(folder, 'main.js', STRICT), await openBrowser()]
  const age = (name) =>
    writeFileSync(
      join(folder, name),
      readFileSync(join(folder, name), 'latin1').replace(/hushset [0-9a-f]{16}/, `hushset ${'0'.repeat(16)}`),
      'latin1',
    )
  age('worker.js')
  writeFileSync(join(folder, 'discovery-worker.js'), '<!doctype html>')
  const { page, shown } = await openTab(url, context)
  expect(await shown()).toBe(`${ANN},${ANN}`)
  await expect.poll(() => page.workers().length, { timeout: 5000 }).toBe(0)
  age('hushset.wasm')
  expect(await (await openTab(url, context)).shown()).toMatch(/^INVALID_INPUT .*copy it again/)
})

test('Firefox, with both kinds of entry, and under the strict policy', async () => {
  const shownAt = await openFirefox()
  const [inline, slim] = [await bundled('page.js', 'firefox'), await bundled('slim-page.js', 'firefox-slim')]
  for (const [folder, headers] of [[inline], [inline, STRICT], [slim, STRICT]]) {
    expect(await shownAt(await site(folder, 'main.js', headers))).toBe(`${ANN},${ANN}`)
  }
})
