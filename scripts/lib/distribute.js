/** Writes the forms of the package that TypeScript does not: inline modules, assets, CommonJS and standalone scripts. */

import { createHash } from 'node:crypto'
import { copyFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { root, write } from './shell.js'

/**
 * @param {import('esbuild').BuildOptions} options
 * @returns {Promise<string>} the first file, if the options say not to write it
 */
async function build(options) {
  const { outputFiles } = await (await import('esbuild')).build({ target: 'es2022', logLevel: 'warning', ...options })
  return outputFiles?.[0]?.text ?? ''
}

/**
 * Writes the files that ts/src/embedded declares, and the assets of the slim entry.
 * @param {import('./compile.js').Module & { gzipped: Buffer, glue: string }} module
 * @param {string} dist
 */
export async function embed({ name, worker, assets, gzipped, glue }, dist) {
  const folder = join(dist, 'embedded', name)
  write(join(folder, 'glue.js'), await build({ stdin: { contents: glue }, format: 'esm', minify: true, write: false }))
  write(join(folder, 'wasm.js'), `export const wasmBase64 = '${gzipped.toString('base64')}'\n`)
  const script = await build({ entryPoints: [join(dist, worker)], bundle: true, minify: true, write: false })
  write(join(folder, 'worker.js'), `export const workerSource = ${JSON.stringify(script)}\n`)

  const stamp = `hushset ${createHash('sha256').update(gzipped).update(script).digest('hex').slice(0, 16)}`
  const emptySection = Buffer.from([0, stamp.length + 1, stamp.length, ...Buffer.from(stamp)])
  write(join(folder, 'stamp.js'), `export const stamp = '${stamp}'\n`)
  write(join(dist, 'assets', assets[0]), Buffer.concat([gunzipSync(gzipped), emptySection]))
  const stdin = { contents: `import { guardWorker } from './slim/stamp.js'; guardWorker('${stamp}')`, resolveDir: dist }
  write(join(dist, 'assets', assets[1]), (await build({ stdin, bundle: true, minify: true, write: false })) + script)
}

/**
 * Node itself loads the ES modules even by `require`. This copy is for loaders that cannot, such as Jest's, and for
 * TypeScript projects that compile to CommonJS.
 * @param {string} dist
 */
export async function writeCommonJs(dist) {
  const outdir = join(dist, 'commonjs')
  const files = readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((path) => !/^(cli|assets)\b/.test(path))
  await build({
    entryPoints: files.filter((path) => path.endsWith('.js')).map((path) => join(dist, path)),
    outdir,
    outbase: dist,
    format: 'cjs',
    platform: 'node',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'urlOfModule' },
  })
  // The addon's loader finds it from where its ES module lies.
  const loader = join(outdir, 'engine', 'addon.js')
  const url = "require('node:url').pathToFileURL(require('node:path').join(__dirname, '../../engine/addon.js')).href"
  write(loader, readFileSync(loader, 'utf8').replace('urlOfModule', url))
  write(join(outdir, 'package.json'), '{ "type": "commonjs", "sideEffects": false }\n')
  for (const path of files.filter((file) => file.endsWith('.d.ts'))) copyFileSync(join(dist, path), join(outdir, path))
}

/**
 * Scripts with their dependencies inside, for a page that has no bundler.
 * @param {string} dist
 */
export async function writeStandalone(dist) {
  const entries = {
    hushset: 'index',
    slim: 'slim/index',
    discovery: 'discovery',
    circuit: 'circuit/index',
    normalize: 'normalize/index',
  }
  const [outdir, entryPoints] = [
    join(dist, 'standalone'),
    Object.entries(entries).map(([out, path]) => ({ out, in: join(dist, `${path}.js`) })),
  ]
  await build({ entryPoints, outdir, bundle: true, splitting: true, minify: true, format: 'esm' })
  const licences = ['LICENSE', 'LICENSE.Apache'].map((name) =>
    readFileSync(join(root, 'node_modules', 'libphonenumber-js', name)),
  )
  write(join(outdir, 'LICENSE-libphonenumber-js'), licences.join('\n'))
}
