/** `hushset OPERATION`: each operation's flags, and its run with one file or two. */

import type { Command } from 'commander'
import { loadEngine } from '../engine/node.js'
import { HushsetError, invalid } from '../errors.js'
import { MAX_VALUE_COLUMNS } from '../options.js'
import type { Role } from '../types.js'
import { canSplit } from './buckets.js'
import { disclosure, learnedBy } from './disclosure.js'
import {
  CONNECT_FLAGS,
  ENGINE_FLAGS,
  FILE_FLAGS,
  type FlagName,
  type Flags,
  LINK_FLAGS,
  LISTEN_FLAGS,
  OUTPUT_FLAGS,
  refuseFlags,
  required,
  withFlags,
} from './flags.js'
import { InputFile } from './input/file.js'
import { doorOf, targetOf } from './link/access.js'
import { meetAt, meetFirst, meetHere } from './link/meet.js'
import type { Outcome } from './outcome.js'
import { asCsv } from './output/csv.js'
import { Destination } from './output/destination.js'
import { asJson } from './output/json.js'
import { inBatches } from './output/rows.js'
import { tellRows, tellRun } from './output/summary.js'
import { type Operation, Party } from './party.js'
import { rehearse } from './rehearsal.js'
import { hush, inform } from './terminal.js'

interface Definition {
  summary: string
  flags: FlagName[]
  /** What the sender adds to an example, and what both do. */
  example?: [sender: string, both?: string]
}

const DEFINITIONS: Record<Operation, Definition> = {
  intersect: { summary: 'the rows whose key the peer has too', flags: ['padTo', 'buckets'] },
  lookup: {
    summary: "the matching rows, with the sender's values for them",
    flags: ['value', 'raw', 'padTo', 'padLengthTo'],
    example: ['--value plan,since'],
  },
  cardinality: { summary: 'how many keys are common', flags: ['padTo', 'epsilon'] },
  sum: {
    summary: "the total of the sender's amounts over the common keys",
    flags: ['value', 'decimal', 'scale', 'columns', 'hideSize', 'epsilon', 'clamp', 'raw', 'padTo'],
    example: ['--value amount'],
  },
  threshold: {
    summary: 'whether enough keys are common',
    flags: ['atLeast', 'thenIntersect', 'padTo'],
    example: ['', '--at-least 100'],
  },
  union: { summary: 'every key that either party has', flags: ['raw', 'padLengthTo'] },
  privateId: {
    summary: "each row with a random id, which is the peer's too if the key is common",
    flags: ['universe'],
  },
  shares: { summary: 'secret shares of the common keys, for further computation', flags: ['padTo', 'padLengthTo'] },
}

const SHARED_FLAGS: FlagName[] = ['reveal', 'protocol', 'security', 'link', 'maxPeerSize', 'minPeerSize']
const REMOTE_FLAGS: FlagName[] = [...LISTEN_FLAGS, 'origins', ...CONNECT_FLAGS, 'role', 'waitMs']

export function addOperationCommands(program: Command): void {
  for (const [operation, { summary, flags, example }] of Object.entries(DEFINITIONS) as Array<
    [Operation, Definition]
  >) {
    const command = program.command(operation).description(summary)
    if (operation === 'privateId') command.alias('private-id')
    const call = (files: string, ...more: Array<string | undefined>): string =>
      [operation, files, '--key email --normalize email', example?.[1], ...more].filter(Boolean).join(' ')
    const groups = {
      Input: [...FILE_FLAGS, 'theirKey' as const],
      Operation: [...flags, ...SHARED_FLAGS],
      Output: OUTPUT_FLAGS,
      Peer: [...REMOTE_FLAGS, ...LINK_FLAGS, ...ENGINE_FLAGS],
    }
    withFlags(command, groups, [
      call('mine.csv theirs.csv', example?.[0]),
      call('theirs.csv', example?.[0], '--listen 8080'),
      call('mine.csv', '--connect ws://127.0.0.1:8080 --out result.csv'),
    ])
      .argument('<file>', 'CSV, TSV, one item a line, JSON Lines, vCard or xlsx; - for standard input')
      .argument('[theirs]', "the sender's file, to run both parties here")
      .action((file: string, theirs: string | undefined, given: Flags) => run(operation, file, theirs, given))
  }
}

/** What one party takes of the flags. In a run of two files, some are for the sender alone. */
function flagsFor(role: Role, operation: Operation, flags: Flags, isAlone: boolean): Flags {
  if (role === 'sender') {
    const value = operation === 'lookup' || operation === 'sum' ? required(flags, 'value') : []
    if (value.length > MAX_VALUE_COLUMNS) throw invalid(`--value takes at most ${MAX_VALUE_COLUMNS} columns.`)
    if (value.length !== (flags.columns ?? value.length))
      throw invalid(`--columns is ${flags.columns}, but --value names ${value.length}.`)
    if (flags.theirKey && flags.theirKey.length !== (flags.key?.length ?? 1))
      throw invalid('--their-key must name as many columns as --key.')
    return { ...flags, key: flags.theirKey ?? flags.key }
  }
  const sendersOwn: FlagName[] = [
    'value',
    'decimal',
    ...(operation === 'union' && flags.reveal === 'both' ? [] : ['padLengthTo' as const]),
  ]
  if (isAlone)
    refuseFlags(
      flags,
      sendersOwn,
      'is for the sender, and this party is the receiver. Leave it out, or pass --role sender.',
    )
  return { ...flags, ...Object.fromEntries(sendersOwn.map((name) => [name, undefined])) }
}

async function run(operation: Operation, path: string, theirs: string | undefined, flags: Flags): Promise<void> {
  if (flags.quiet) hush()
  if (flags.json)
    refuseFlags(flags, ['raw', 'universe'], 'does not go with --json, which has the whole result as it is.')
  if (!canSplit(flags)) refuseFlags(flags, ['buckets'], 'needs the default --security, and --protocol auto or vole.')
  const inputs = [path, theirs, flags.tokenFile, flags.tlsCert, flags.tlsKey, flags.tlsCa]
  const out = new Destination(flags.out, inputs)
  const universe = flags.universe === undefined ? undefined : new Destination(flags.universe, [...inputs, flags.out])
  const [file, outcome] =
    theirs === undefined ? await runAlone(operation, path, flags) : await runBoth(operation, [path, theirs], flags)
  await universe?.write(listed(outcome.universe ?? []))
  await out.write(flags.json ? asJson(file, outcome) : asCsv(file, outcome, flags.raw === true))
  tellRun(outcome)
}

async function runAlone(operation: Operation, path: string, given: Flags): Promise<[InputFile, Outcome]> {
  if (!(given.listen ?? given.connect))
    throw invalid('Say where the peer is with --listen or --connect, or give a second file to run both parties here.')
  refuseFlags(given, ['theirKey'], 'applies only with two files.')
  if (!given.listen) refuseFlags(given, ['origins'], 'applies only with --listen.')
  const role = given.role ?? (given.listen ? 'sender' : 'receiver')
  const [flags, engine] = [flagsFor(role, operation, given, true), await loadEngine(given.engine)]
  await rehearse(operation, role, flags, engine)
  if (!flags.json && !learnedBy(role, operation, flags))
    refuseFlags(flags, ['out', 'raw'], `does not apply, since the ${role} learns no result. See --reveal.`)
  const meet = flags.listen ? await meetFirst(doorOf(flags), engine, flags) : meetAt(targetOf(flags), engine, flags)
  const party = await Party.load(operation, role, await InputFile.open(path, flags), flags)
  inform(disclosure(operation, flags, role === 'receiver' ? ['you', 'the peer'] : ['the peer', 'you'], party.isLarge))
  const outcome = await party.run(meet)
  tellRows(party.file, outcome.stats)
  return [party.file, outcome]
}

async function runBoth(operation: Operation, paths: [string, string], given: Flags): Promise<[InputFile, Outcome]> {
  refuseFlags(
    given,
    [...REMOTE_FLAGS, 'tokenFile', 'insecure'],
    'does not go with two files, whose parties both run here.',
  )
  if (paths.every((path) => path === '-')) throw invalid('Only one of the files can be standard input.')
  const [engine, roles] = [await loadEngine(given.engine), ['receiver', 'sender'] as const]
  const [files, parties] = [[] as InputFile[], [] as Party[]]
  const flags = roles.map((role) => flagsFor(role, operation, given, false))
  for (const [side, role] of roles.entries()) await rehearse(operation, role, flags[side] as Flags, engine)
  for (const [side, path] of paths.entries()) files.push(await InputFile.open(path, flags[side] as Flags, true))
  for (const [side, role] of roles.entries())
    parties.push(await Party.load(operation, role, files[side] as InputFile, flags[side] as Flags))
  inform(
    disclosure(
      operation,
      given,
      files.map(({ name }) => name),
      parties.some((party) => party.isLarge),
    ),
  )

  const settled = await Promise.allSettled(meetHere(engine, given).map((meet, side) => parties[side]?.run(meet)))
  const errors = settled.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []))
  if (errors.length > 0) throw errors.find((error) => !(error instanceof HushsetError && error.remote)) ?? errors[0]
  const outcomes = settled.map((result) => (result as PromiseFulfilledResult<Outcome>).value)
  for (const [side, file] of files.entries()) tellRows(file, (outcomes[side] as Outcome).stats)
  // With --reveal sender, the sum is on the other side.
  const [mine, { sums }] = outcomes as [Outcome, Outcome]
  return [files[0] as InputFile, { ...mine, ...(sums && { sums }) }]
}

function* listed(ids: string[]): Generator<string> {
  yield 'hushset_id\n'
  for (const batch of inBatches(ids)) yield `${batch.join('\n')}\n`
}
