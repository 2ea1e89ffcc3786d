/** Bundles the pages with Vite, and serves them from memory. */

import { extname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'vite'
import { addLayout, PAGES } from './layout.js'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; base-uri 'none'"

/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
}

/**
 * @param {import('../discovery/service.js').Service} service Compiled into the page, so that it pins the key.
 * @returns {Promise<import('node:http').RequestListener>}
 */
export async function buildPages(service) {
  const built = await build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    define: { SERVICE: JSON.stringify(service) },
    plugins: [{ name: 'layout', transformIndexHtml: { order: 'pre', handler: addLayout } }],
    worker: { format: 'es' },
    build: {
      write: false,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: { input: PAGES.map(({ file }) => join(ROOT, file)) },
    },
  })
  const outputs = [built].flat().flatMap((result) => ('output' in result ? result.output : []))
  const files = new Map(
    outputs.map((output) => [
      PAGES.find(({ file }) => file === output.fileName)?.path ?? `/${output.fileName}`,
      output,
    ]),
  )

  return (request, response) => {
    const file = files.get(request.url?.split('?')[0] ?? '')
    if (!file) return void response.writeHead(404, { 'content-type': 'text/plain' }).end('There is no such page.\n')
    response.writeHead(200, {
      'content-type': TYPES[extname(file.fileName)] ?? 'application/octet-stream',
      'cache-control': file.fileName.startsWith('assets/') ? 'max-age=31536000, immutable' : 'no-cache',
      'content-security-policy': POLICY,
      'x-content-type-options': 'nosniff',
    })
    response.end(file.type === 'chunk' ? file.code : file.source)
  }
}
