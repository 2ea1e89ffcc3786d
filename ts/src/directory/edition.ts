/**
 * A directory at one moment, which never changes, and how the next follows from it.
 *
 * A small update becomes a change of its own, which is all that a returning client fetches. Once
 * the changes weigh too much on new clients, they are folded into new shards.
 */

import { type Fields, wordBytes } from '../engine/fields.js'
import { forEachIndex } from '../turns.js'
import { checkCapacity } from './limits.js'
import { type Manifest, TAG_BYTES, totalBytes } from './manifest.js'
import { entryAt, isRemoval, labelsOf, latestChange, lowerBound, type Published, rowOf, shardNumber } from './rows.js'
import type { Staging } from './staging.js'
import type { Job, Workshop } from './workshop.js'

/** A published file, with the whole tags that only the server keeps. */
export interface Table extends Published {
  tags: Uint8Array
}

export type Edition = Manifest<Table>

export interface Revision {
  added: Staging
  removed: Staging
  /** That of the widest sealed label so far. */
  width: number
  mustFold: boolean
  workshop: Workshop
  /** Told what share of the merging is done. It may throw to stop. */
  advance(share: number): void
}

/** About how many bytes of rows go in one file, and so in one job. */
const FILE_BYTES = 2 << 20
/** Past this many changes, small neighbours are merged. */
const MOST_CHANGES = 16
/** Changes that come to less than this are never worth a fold. */
const LIGHT_BYTES = 256 << 10

export async function revise(edition: Edition, revision: Revision): Promise<{ edition: Edition; duplicates: number }> {
  const { added, removed, width, workshop } = revision
  checkCapacity(edition.size + added.count, width)
  const rows = added.count + removed.count
  const weight = totalBytes(edition.changes) + rows * (TAG_BYTES + width)
  if (revision.mustFold || weight > Math.max(LIGHT_BYTES, totalBytes(edition.shards) / 2)) {
    const layers = [...edition.shards, ...edition.changes]
    const { tables, duplicates } = await mergeInParts(layers, edition.size + added.count, true, revision)
    const size = tables.reduce((sum, table) => sum + table.count, 0)
    return { edition: { ...edition, size, shards: tables, changes: [] }, duplicates }
  }
  const { tables, duplicates } = await mergeInParts([], rows, false, revision)
  let [size, changes] = [edition.size, edition.changes]
  for (const table of tables) {
    const { pieces, growth } = await realChanges(edition, table)
    size += growth
    if (pieces.length > 0) changes = await thinned([...changes, await mergeChange(pieces, width, workshop)], workshop)
  }
  return { edition: { ...edition, size, changes }, duplicates }
}

/** Rows from `start` to before `end`, as the core's merge reads them. */
function piece(table: Table, start: number, end: number): Uint8Array[] {
  const [count, { width }] = [end - start, table]
  if (count === 0) return []
  return [
    wordBytes([count, width]),
    entryAt(table.tags, TAG_BYTES, start, count),
    entryAt(labelsOf(table), width, start, count),
  ]
}

function toTable(result: Fields, width: number): Table {
  const [file, tags] = [result.bytes('file'), result.bytes('tags')]
  return { name: result.text('name'), bytes: file.length, count: tags.length / TAG_BYTES, width, file, tags }
}

/** Merges the staged rows over `layers`, into as many files as `count` rows call for. */
async function mergeInParts(
  layers: Table[],
  count: number,
  isFold: boolean,
  revision: Revision,
): Promise<{ tables: Table[]; duplicates: number }> {
  const { added, removed, width, workshop, advance } = revision
  const bits = Math.max(0, Math.min(8, Math.ceil(Math.log2((count * (TAG_BYTES + width)) / FILE_BYTES))))
  const firstRow = ({ tags, count }: Table, byte: number): number =>
    byte === 256 ? count : lowerBound(tags, count, Uint8Array.of(byte))
  const jobAt = (part: number): Job => {
    const [start, end] = [part << (8 - bits), (part + 1) << (8 - bits)]
    const tables = layers.flatMap((layer) => piece(layer, firstRow(layer, start), firstRow(layer, end)))
    return {
      task: 'merge',
      tables,
      removed: removed.take(start, end),
      added: added.take(start, end),
      width,
      shardBits: isFold ? bits : undefined,
    }
  }
  const results = await workshop.perform(1 << bits, jobAt, (done) => advance(done / (1 << bits)))
  return {
    tables: results.map((result) => toTable(result, width)),
    duplicates: results.reduce((sum, result) => sum + result.number('duplicates'), 0),
  }
}

async function mergeChange(tables: Uint8Array[], width: number, workshop: Workshop): Promise<Table> {
  return toTable(await workshop.performOne({ task: 'merge', tables, removed: [], added: [], width }), width)
}

function holds({ shards, changes }: Edition, tag: Uint8Array): boolean {
  const change = latestChange(changes, tag)
  const shard = shards[shardNumber(shards, tag)] as Table
  return change ? !change.isRemoved : rowOf(shard.tags, shard.count, tag) >= 0
}

/** The rows that change something. Publishing the removal of a stranger would say that the server knew of them. */
async function realChanges(edition: Edition, table: Table): Promise<{ pieces: Uint8Array[]; growth: number }> {
  const pieces: Uint8Array[] = []
  let [growth, start] = [0, 0]
  const visit = (row: number): void => {
    const [was, is] = [holds(edition, entryAt(table.tags, TAG_BYTES, row)), !isRemoval(table.tags, row)]
    growth += Number(is) - Number(was)
    if (was !== is || (is && table.width > 0)) return
    pieces.push(...piece(table, start, row))
    start = row + 1
  }
  await forEachIndex(table.count, visit, 128)
  return { pieces: pieces.concat(piece(table, start, table.count)), growth }
}

/** Merges the two lightest neighbours, which costs returning clients least. The newest stays as it is. */
async function thinned(changes: Table[], workshop: Workshop): Promise<Table[]> {
  if (changes.length <= MOST_CHANGES) return changes
  const weights = changes.slice(0, -2).map((_, index) => totalBytes(changes.slice(index, index + 2)))
  const lightest = Math.min(...weights)
  if (lightest > 2 * FILE_BYTES) return changes
  const first = weights.indexOf(lightest)
  const pair = changes.slice(first, first + 2)
  const merged = await mergeChange(
    pair.flatMap((table) => piece(table, 0, table.count)),
    Math.max(...pair.map((table) => table.width)),
    workshop,
  )
  return changes.toSpliced(first, 2, merged)
}
