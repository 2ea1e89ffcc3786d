// Builds from source: an install from git, and the C interface on the host and under Emscripten.

import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { example, places, run } from './support.js'

const root = process.cwd()
const target = resolve(process.env.CARGO_TARGET_DIR ?? 'target')

test('installing from a git URL builds it', async () => {
  const [repository, project] = ['repository', 'from-git'].map((name) => join(places.folder, name))
  const files = (await run(root, 'git ls-files --cached --others --exclude-standard -z')).stdout.split('\0')
  for (const file of files.filter((path) => path && existsSync(path))) cpSync(file, join(repository, file))
  const identity = '-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false'
  for (const step of ['init --quiet', 'add --all', `${identity} commit --quiet --message snapshot`])
    await run(repository, `git ${step}`)

  mkdirSync(project)
  writeFileSync(join(project, 'package.json'), '{ "private": true }')
  // Only the dependencies' artefacts carry over from one run to the next, since npm's clone is always new.
  await run(project, `npm install git+file://${repository}`, { CARGO_TARGET_DIR: join(target, 'from-git') })
  cpSync(join(places.clean, 'both.mjs'), join(project, 'both.mjs'))
  expect((await run(project, 'node both.mjs')).all).toBe('native 4998,4999 200\nwasm 4998,4999 200\n')
})

test('a C program calls every function of the header on the host', async () => {
  const program = join(places.folder, 'host')
  await run(root, 'cargo build --quiet --locked --package hushset-capi')
  await run(
    root,
    `cc -std=c99 -Wall -Wextra -Werror -pedantic -I rust/capi/include rust/capi/tests/host.c ${target}/debug/libhushset.a -lpthread -ldl -lm -o ${program}`,
  )
  expect((await run(root, program)).all).toBe('ok\n')
})

test('the Emscripten example intersects with a Node party, using SIMD', async () => {
  const folder = example('emscripten')
  await run(folder, 'sh build.sh', { PATH: process.env.HUSHSET_EMSCRIPTEN_PATH, HUSHSET_SOURCE: root })
  expect((await run(folder, 'node run.js')).stdout).toBe('user7@example.com\nuser19999@example.com\n')
  const { stdout } = await run(
    folder,
    `node ${root}/node_modules/binaryen/bin/wasm-opt --all-features --metrics build/main.wasm`,
  )
  expect(Number(stdout.match(/SIMDShuffle +: (\d+)/)?.[1])).toBeGreaterThan(100)
})
