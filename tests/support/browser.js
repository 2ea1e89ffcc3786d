// Real Chromium, and a page that has the package as a bundler would give it.

import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

export const launchOptions = {
  executablePath: process.env.HUSHSET_CHROMIUM,
  args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
}

export async function bundle(contents) {
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) }
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: 'esm', write: false })
  return outputFiles[0].text
}

/** Serves a blank page that runs `source`. `?csp=` sets its content security policy. */
export async function servePage(source) {
  const script = await bundle(source)
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost')
    if (searchParams.has('csp')) response.setHeader('content-security-policy', searchParams.get('csp'))
    response.setHeader('content-type', pathname === '/page.js' ? 'text/javascript' : 'text/html')
    response.end(pathname === '/page.js' ? script : '<!doctype html><script type="module" src="/page.js"></script>')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => {
    server.close()
    server.closeAllConnections()
  }
  return { server, url: `http://127.0.0.1:${server.address().port}/`, close }
}
