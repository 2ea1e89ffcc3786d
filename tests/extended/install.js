// Packs the package, and installs it in a project outside the checkout. The tools lie one folder further up.

import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { USER_ENV } from './project.js'

export default function setup({ provide }) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hushset-extended-')))
  const npm = (cwd, ...args) =>
    execFileSync('npm', args, { cwd, env: USER_ENV, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })
  const [packed] = JSON.parse(npm('.', 'pack', '--json', '--pack-destination', folder))
  const tarball = join(folder, packed.filename)

  const [tools, clean] = [join(folder, 'tools'), join(folder, 'clean')]
  cpSync('tests/extended/tools', tools, { recursive: true })
  npm(tools, 'ci', '--ignore-scripts', '--loglevel=error')
  // The second has no tools above it, so a dependency that the package forgot is not found there.
  for (const project of [join(tools, 'app'), clean]) {
    mkdirSync(project)
    writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }')
    npm(project, 'install', '--ignore-scripts', tarball)
    cpSync('tests/extended/fixtures', project, { recursive: true })
  }
  cpSync('examples', join(tools, 'app', 'examples'), {
    recursive: true,
    filter: (path) => !/node_modules|\.next/.test(path),
  })
  provide('places', {
    folder,
    tarball,
    tools,
    clean,
    app: join(tools, 'app'),
    files: packed.files.map(({ path }) => path),
  })
  return () => rmSync(folder, { recursive: true, force: true })
}
