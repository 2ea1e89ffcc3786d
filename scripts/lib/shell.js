/** Runs programs for the scripts, and ends a script with one clear line when it cannot go on. */

import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** Whether npm is building the package, to pack it or to install it from git. */
export const isPreparing = process.env.npm_lifecycle_event === 'prepare'

/** @typedef {{ cwd?: string, env?: Record<string, string> }} RunOptions */

/** @param {string} message */
export function say(message) {
  console.error(`hushset: ${message}`)
}

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  say(message)
  process.exit(1)
}

/**
 * @param {string} path
 * @param {string | Uint8Array} content
 */
export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
}

/**
 * @param {string[]} command
 * @param {RunOptions} [options]
 * @returns {boolean} whether it succeeded
 */
export function attempt([program = '', ...args], { cwd = root, env } = {}) {
  // What `npm pack` prints is read by programs.
  /** @type {import('node:child_process').StdioOptions} */
  const stdio = ['inherit', isPreparing ? 2 : 'inherit', 'inherit']
  const shell = process.platform === 'win32' && program === 'npm'
  return spawnSync(program, args, { cwd, env: { ...process.env, ...env }, stdio, shell }).status === 0
}

/**
 * @param {string[]} command
 * @param {RunOptions} [options]
 */
export function run(command, options) {
  if (!attempt(command, options)) stop(`\`${command.join(' ')}\` failed. Its output is above.`)
}

/**
 * @param {string[]} command
 * @returns {string} what it printed, or nothing if it failed
 */
export function output([program = '', ...args]) {
  const result = spawnSync(program, args, { cwd: root, encoding: 'utf8' })
  return result.status === 0 ? result.stdout.trim() : ''
}

/**
 * The command for a program in one of the project's npm packages.
 * @param {string} path
 * @returns {string[]}
 */
export function nodeTool(path) {
  return [process.execPath, join(root, 'node_modules', path)]
}

/**
 * @param {string} program
 * @returns {string | undefined}
 */
export function which(program) {
  const file = process.platform === 'win32' ? `${program}.exe` : program
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, file))
    .find((path) => existsSync(path))
}

/** @param {string} folder */
export function prependToPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`
}
