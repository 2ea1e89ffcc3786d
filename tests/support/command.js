// The built command, in real processes. Each is killed when its test ends.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { expect, vi } from 'vitest'
import { folderWith } from './files.js'
import { owned } from './services.js'

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

/** `line` is split at its spaces. `isOnTerminal` puts a pseudo-terminal on all three streams. */
export function start(cwd, line, { input, env, isOnTerminal } = {}) {
  const words = [process.execPath, MAIN, ...(Array.isArray(line) ? line : line.split(' ').filter(Boolean))]
  const script =
    process.platform === 'darwin' ? ['-q', '/dev/null', ...words] : ['-qec', `'${words.join("' '")}'`, '/dev/null']
  const [program, ...args] = isOnTerminal ? ['script', ...script] : words
  const child = spawn(program, args, { cwd, env: { ...process.env, HUSHSET_TOKEN: undefined, TERM: 'xterm', ...env } })
  const seen = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text))
  child.stdin.on('error', () => {})
  if (input?.pipe) input.pipe(child.stdin)
  else child.stdin.end(input)
  const said = (pattern) =>
    vi.waitFor(() => seen.stderr.match(pattern) ?? expect.fail(seen.stderr), { timeout: 40_000, interval: 5 })
  return {
    child,
    kill: owned(child),
    said,
    url: async () => (await said(/Listening at (wss?:\/\/[\d.:]+)\D/))[1],
    ended: once(child, 'close').then(([status]) => ({ status, ...seen })),
  }
}

/** Runs it to its end, in a folder or among these files. */
export function hushset(place, line, options) {
  return start(typeof place === 'string' ? place : folderWith(place), line, options).ended
}

/** What it printed, having succeeded. */
export async function printed(place, line, options) {
  const { status, stdout, stderr } = await hushset(place, line, options)
  expect(status, stderr).toBe(0)
  return stdout
}

/** What it said, having refused its input and printed nothing. */
export async function refusal(place, line, options) {
  const { status, stdout, stderr } = await hushset(place, line, options)
  expect({ status, stdout }, stderr).toEqual({ status: 2, stdout: '' })
  return stderr
}

export const lines = (...rows) => `${rows.join('\n')}\n`

/** A table of the ids from `first`, with a second column. */
export const numbered = (first, count) =>
  `id,note\n${Array.from({ length: count }, (_, i) => `k${first + i},n${i}\n`).join('')}`
