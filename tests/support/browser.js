// Real Chromium, and a page that has the package as a bundler would give it.

import { once } from 'node:events'
import { createServer } from 'node:http'
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

export const launchOptions = {
  executablePath: process.env.HUSHSET_CHROMIUM,
  args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
}

/** The scripts by their paths. What `page.js` imports only when it needs it lies in the others. */
async function chunks(contents) {
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) }
  const output = { outdir: '/', entryNames: 'page', splitting: true, minify: true, format: 'esm', write: false }
  const { outputFiles } = await build({ stdin, bundle: true, ...output })
  return new Map(outputFiles.map(({ path, text }) => [`/${basename(path)}`, text]))
}

/** All that a page loads before it runs. */
export async function eagerScripts(contents) {
  const scripts = await chunks(contents)
  const entry = scripts.get('/page.js')
  return [entry, ...[...entry.matchAll(/(?:from|import)"\.(\/[^"]+)"/g)].map(([, path]) => scripts.get(path))]
}

/** As one script. */
export async function bundle(contents) {
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) }
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: 'esm', write: false })
  return outputFiles[0].text
}

/** Serves a blank page that runs `source`. `?csp=` sets its content security policy. */
export async function servePage(source) {
  const scripts = await chunks(source)
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost')
    if (searchParams.has('csp')) response.setHeader('content-security-policy', searchParams.get('csp'))
    response.setHeader('content-type', scripts.has(pathname) ? 'text/javascript' : 'text/html')
    response.end(scripts.get(pathname) ?? '<!doctype html><script type="module" src="/page.js"></script>')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => {
    server.close()
    server.closeAllConnections()
  }
  return { server, url: `http://127.0.0.1:${server.address().port}/`, close }
}
