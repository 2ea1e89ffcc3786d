/** A directory on disk. docs/wire-format.md has the format. It holds the public key, and never the secret one. */

import { createHash, randomUUID } from 'node:crypto'
import { type FileHandle, open, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { wordBytes } from '../engine/fields.js'
import { HushsetError, ignore, invalid, wrap } from '../errors.js'
import { wholeNumber } from '../options.js'
import type { Edition, Table } from './edition.js'
import { MAX_CONTACTS_PER_QUERY, MAX_LABEL } from './limits.js'
import { type Listing, parseManifest, publicPart, TAG_BYTES } from './manifest.js'

const MAGIC = Buffer.from('\x89HUSHDIR', 'latin1')
const VERSION = 1
const CHECKSUM_BYTES = 32
/** More than any record holds. It keeps a damaged length from causing a huge read. */
const MAX_RECORD = 64 << 20

export interface Saved {
  edition: Edition
  padLengthTo: number | undefined
  /** Present if the mode is `fhe`. */
  contactsPerQuery: number | undefined
}

export function checkPath(path: unknown): void {
  const isPath = typeof path === 'string' ? path !== '' : path instanceof URL && path.protocol === 'file:'
  if (!isPath) throw invalid('The path must be a string or a file URL.')
}

function fileError(verb: string, error: unknown): HushsetError {
  const reason = (error as NodeJS.ErrnoException).code ?? 'see the cause'
  return wrap(error, 'INVALID_INPUT', `Could not ${verb} the directory's file (${reason}). Check the path.`)
}

function* pieces({ edition, ...settings }: Saved): Generator<Uint8Array> {
  yield Buffer.concat([MAGIC, wordBytes([VERSION])])
  const header = Buffer.from(JSON.stringify({ ...publicPart(edition), ...settings }))
  const shards = edition.shards.flatMap(({ file, tags }) => [file, tags])
  for (const record of [header, ...shards, ...edition.changes.map(({ file }) => file)])
    yield* [wordBytes([record.length]), record]
}

async function using<T>(opening: Promise<FileHandle>, work: (handle: FileHandle) => Promise<T>): Promise<T> {
  const handle = await opening
  try {
    return await work(handle)
  } finally {
    await handle.close()
  }
}

/** Writes a new file beside the old and renames it, so that a crash leaves one or the other, whole. */
export async function writeDirectory(where: string | URL, saved: Saved): Promise<void> {
  const path = where instanceof URL ? fileURLToPath(where) : where
  const temporary = `${path}.${randomUUID()}.tmp`
  try {
    await using(open(temporary, 'wx'), async (handle) => {
      const checksum = createHash('sha256')
      for (const piece of pieces(saved)) {
        checksum.update(piece)
        await handle.writeFile(piece)
      }
      await handle.writeFile(checksum.digest())
      await handle.sync()
    })
    await rename(temporary, path)
  } catch (error) {
    await rm(temporary, { force: true }).catch(ignore)
    throw fileError('write', error)
  }
  // This makes the rename last through a power cut. Not every system can open a folder.
  await using(open(dirname(path)), (folder) => folder.sync()).catch(ignore)
}

function corrupt(what: string): HushsetError {
  return new HushsetError('CORRUPT_DATA', `The file ${what}. Restore it, or build the directory again.`)
}

/** Every version is cut into records and ends with a checksum, so damage is never taken for a later version. */
async function readRecords(handle: FileHandle): Promise<Buffer[]> {
  const [checksum, records] = [createHash('sha256'), [] as Buffer[]]
  let left = (await handle.stat()).size
  const read = async (length: number): Promise<Buffer> => {
    if (length > Math.min(left, MAX_RECORD)) throw corrupt('is cut short or damaged')
    const bytes = Buffer.alloc(length)
    for (let filled = 0; filled < length; ) {
      const { bytesRead } = await handle.read(bytes, filled, length - filled)
      if (bytesRead === 0) throw corrupt('is cut short')
      filled += bytesRead
    }
    left -= length
    checksum.update(bytes)
    return bytes
  }
  if (!(await read(MAGIC.length)).equals(MAGIC)) throw corrupt('is not a Hushset directory')
  const version = (await read(4)).readUInt32LE()
  while (left > CHECKSUM_BYTES) {
    const length = (await read(4)).readUInt32LE()
    if (length === 0 && records.length > 1024) throw corrupt('is damaged')
    records.push(await read(length))
  }
  if (
    !checksum
      .copy()
      .digest()
      .equals(await read(CHECKSUM_BYTES))
  )
    throw corrupt('is damaged')
  if (version !== VERSION)
    throw new HushsetError(
      'UNSUPPORTED',
      `The file has format ${version}, from a later version of Hushset. Upgrade this one.`,
    )
  return records
}

export async function readDirectory(path: string | URL): Promise<Saved> {
  const records = await using(open(path), readRecords).catch((error) => Promise.reject(fileError('read', error)))
  const next = (length: number): Buffer => {
    const record = records.shift()
    if (record?.length !== length) throw corrupt('does not hold what its header lists')
    return record
  }
  const header = parseManifest(records.shift() ?? Buffer.of())
  const { padLengthTo, contactsPerQuery } = (header ?? {}) as Partial<Saved>
  const isSound =
    header?.shape === undefined &&
    (padLengthTo === undefined || !wholeNumber(0, MAX_LABEL)(padLengthTo)) &&
    (header?.mode === 'fhe'
      ? header.changes.length === 0 && !wholeNumber(1, MAX_CONTACTS_PER_QUERY)(contactsPerQuery)
      : contactsPerQuery === undefined)
  if (!header || !isSound) throw corrupt('has a malformed header')
  const toTable = (part: Listing, isShard: boolean): Table => {
    const file = next(part.bytes)
    return { ...part, file, tags: isShard ? next(part.count * TAG_BYTES) : file.subarray(0, part.count * TAG_BYTES) }
  }
  const shards = header.shards.map((part) => toTable(part, true))
  const edition = { ...header, shards, changes: header.changes.map((part) => toTable(part, false)) }
  return { edition, padLengthTo, contactsPerQuery }
}
