/** `hushset directory`: the flags of its four commands. Each loads its code only when it runs. */

import type { Command } from 'commander'
import {
  CONNECT_FLAGS,
  ENGINE_FLAGS,
  FILE_FLAGS,
  type Flags,
  LINK_FLAGS,
  LISTEN_FLAGS,
  OUTPUT_FLAGS,
  withFlags,
} from '../flags.js'
import { hush } from '../terminal.js'

type Action = (path: string, flags: Flags) => Promise<void>

const ROWS = 'CSV, TSV, one item a line, JSON Lines, vCard or xlsx; - for standard input'
const SAVED = "the directory's file, from build"

export function addDirectoryCommands(parent: Command): void {
  parent.description('contact discovery: a few keys against a large set that is prepared once')
  const add = (name: string, summary: string, file: string, load: () => Promise<Action>): Command =>
    parent
      .command(name)
      .description(summary)
      .argument('<file>', file)
      .action(async (path: string, flags: Flags) => {
        if (flags.quiet) hush()
        await (await load())(path, flags)
      })

  withFlags(
    add(
      'build',
      'prepare a directory, with --value as its labels',
      ROWS,
      async () => (await import('./build.js')).build,
    ),
    {
      Input: [...FILE_FLAGS, 'value'],
      Directory: ['keyFile', 'mode', 'contactsPerQuery', 'padLengthTo', ...ENGINE_FLAGS],
      Output: OUTPUT_FLAGS,
    },
    ['directory build users.csv --key email --value handle --normalize email --key-file users.key --out users.hush'],
  )
  withFlags(
    add('update', 'remove and add rows, in place or to --out', SAVED, async () => (await import('./build.js')).update),
    {
      Input: ['add', 'remove', ...FILE_FLAGS, 'value'],
      Directory: ['keyFile', 'compact', ...ENGINE_FLAGS],
      Output: OUTPUT_FLAGS,
    },
    ['directory update users.hush --key-file users.key --add joined.csv --remove left.csv --key email --value handle'],
  )
  withFlags(
    add(
      'serve',
      'answer clients until stopped; SIGHUP loads the file again',
      SAVED,
      async () => (await import('./serve.js')).serveFile,
    ),
    {
      Directory: ['keyFile', 'normalize', ...ENGINE_FLAGS, 'quiet'],
      Clients: [...LISTEN_FLAGS, ...LINK_FLAGS, 'quota', 'store', 'origins', 'trustedProxies'],
    },
    ['directory serve users.hush --key-file users.key --listen 8080'],
  )
  withFlags(
    add(
      'find',
      'the rows whose key is in a directory, with its labels',
      ROWS,
      async () => (await import('./find.js')).find,
    ),
    {
      Input: FILE_FLAGS,
      Output: [...OUTPUT_FLAGS, 'raw'],
      Server: [...CONNECT_FLAGS, ...LINK_FLAGS, 'publicKey', 'padTo', 'cdnUrl', 'maxDownloadBytes', ...ENGINE_FLAGS],
    },
    ['directory find contacts.vcf --key email --normalize email --connect http://127.0.0.1:8080'],
  )
}
