/** `hushset directory build` and `update`. Rows are streamed, and never all held. */

import { buildDirectory } from '../../directory/directory.js'
import type { Directory, DirectoryProgress, Entries } from '../../directory/types.js'
import { invalid } from '../../errors.js'
import { FILE_FLAGS, type Flags, pick, refuseFlags, required } from '../flags.js'
import { valueTexts } from '../input/entries.js'
import { InputFile } from '../input/file.js'
import { namedOnly } from '../input/keys.js'
import { interruption } from '../interruption.js'
import { Destination } from '../output/destination.js'
import { jsonText } from '../output/json.js'
import { elapsed, tellRows } from '../output/summary.js'
import { byteSize, inform, plural, showProgress } from '../terminal.js'
import { openSaved, readOrMakeKey } from './saved.js'

const work = {
  signal: interruption.signal,
  // While rows are evaluated, the reading shows how far that has come.
  onProgress: (progress: DirectoryProgress): void =>
    progress.phase === 'evaluate' ? undefined : showProgress(progress),
}

async function* stream(file: InputFile): AsyncGenerator<string | string[]> {
  const batches = file.scan((rows) => {
    const labels = file.valuePlaces.length > 0 && valueTexts(file, rows)
    return rows.keys.map((key, index) => (labels ? [key, labels[index] as string] : key))
  })
  for await (const batch of batches) yield* batch
}

function fileAt(path: string, inputs: Array<string | undefined>): Destination {
  const out = new Destination(path, inputs)
  if (!out.path) throw invalid('A directory is written to a file, not to standard output.')
  return out
}

async function finish(directory: Directory, out: Destination, flags: Flags): Promise<void> {
  await out.create((path) => directory.save(path))
  const { size, publicKey, downloadBytes, mode, stats } = directory
  const download = mode === 'fhe' ? '' : ` A new client downloads ${byteSize(downloadBytes)}.`
  inform(`${out.path} holds ${plural(size, 'key')}, after ${elapsed(stats?.ms ?? 0)}.${download}`)
  inform(`Clients can pin its --public-key ${publicKey}`)
  if (flags.json)
    await new Destination(undefined, []).write([`${jsonText({ size, publicKey, downloadBytes, mode, stats })}\n`])
}

export async function build(path: string, flags: Flags): Promise<void> {
  const out = fileAt(required(flags, 'out'), [path, required(flags, 'keyFile')])
  if (!flags.value) refuseFlags(flags, ['padLengthTo'], 'applies only to labels, which --value names.')
  const file = await InputFile.open(path, flags)
  const options = {
    ...pick(flags, ['engine', 'threads', 'mode', 'contactsPerQuery', 'padLengthTo']),
    ...work,
    key: readOrMakeKey(flags),
    normalize: namedOnly(file.normalizerName),
  }
  const directory = await buildDirectory(stream(file) as Entries, options).catch(async (error) =>
    Promise.reject(await file.inLines(error)),
  )
  tellRows(file, directory.stats ?? { skipped: 0, duplicates: 0 })
  await finish(directory, out, flags)
}

export async function update(path: string, flags: Flags): Promise<void> {
  if (!(flags.add ?? flags.remove ?? flags.compact)) throw invalid('Say what to do with --add, --remove or --compact.')
  if (flags.add === '-' && flags.remove === '-') throw invalid('Only one of the files can be standard input.')
  if (!flags.add)
    refuseFlags(
      flags,
      flags.remove ? ['value'] : ['value', ...FILE_FLAGS.filter((name) => name !== 'header')],
      'applies only with --add.',
    )
  const out = fileAt(flags.out ?? path, [flags.add, flags.remove, flags.keyFile])
  const { directory, normalize, normalizerName } = await openSaved(path, flags)
  const open = async (rows: string | undefined, value: string[] | undefined): Promise<InputFile | undefined> => {
    const file = rows === undefined ? undefined : await InputFile.open(rows, { ...flags, normalize, value }, true)
    if (!file || file.normalizerName === normalizerName) return file
    throw invalid(
      `${path} was built with keys of the form '${normalizerName}', and these are '${file.normalizerName}'. Check --key.`,
    )
  }
  const [added, removed] = [await open(flags.add, flags.value), await open(flags.remove, undefined)]
  const changes = {
    add: added && (stream(added) as Entries),
    remove: removed && (stream(removed) as AsyncIterable<string>),
    compact: flags.compact,
  }
  const { duplicates } = await directory
    .update({ ...changes, ...work })
    .catch(async (error) => Promise.reject((await added?.inLines(error)) ?? error))
  for (const file of [removed, added])
    if (file) tellRows(file, { skipped: file.skipped, duplicates: file === added ? duplicates : undefined })
  await finish(directory, out, flags)
}
