#!/usr/bin/env node

/** The `hushset` command. docs/command.md is its manual. */

import { createRequire } from 'node:module'
import { Command, CommanderError } from 'commander'
import { addDirectoryCommands } from './directory/commands.js'
import { EXIT, explain } from './exit.js'
import { interruption } from './interruption.js'
import { addOperationCommands } from './operations.js'
import { say, visible } from './terminal.js'

const EPILOGUE = `
Examples:
  Try it, with both files on this machine:
    hushset intersect mine.csv theirs.csv --key email --normalize email
  Across two hosts, started in either order, with one secret in HUSHSET_TOKEN on both:
    hushset intersect theirs.csv --key email --listen 0.0.0.0:8443 --tls-cert cert.pem --tls-key key.pem
    hushset intersect mine.csv --key email --connect wss://their-host:8443 --out common.csv

Run 'hushset COMMAND --help' for its flags and more examples.

Exit codes: 0 done, 1 a fault of Hushset's, 2 a bad file or flag, 3 the peer or the connection failed,
4 the parties disagree or the peer refused, 130 interrupted.`

const program = new Command('hushset')
  .description('Two parties compute on their files, and learn nothing else.')
  .version(createRequire(import.meta.url)('../../package.json').version)
  .configureOutput({ writeErr: (text) => process.stderr.write(text.split('\n').map(visible).join('\n')) })
  .exitOverride()
  .addHelpText('after', EPILOGUE)
addOperationCommands(program)
addDirectoryCommands(program.command('directory'))

try {
  await interruption.guard(program.parseAsync())
  process.exit(EXIT.done)
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? EXIT.done : EXIT.input)
  const { message, status } = explain(error)
  if (message) say(`error: ${message}`)
  process.exit(status)
}
