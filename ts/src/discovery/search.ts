/** Looks for the contacts' tags in the published files, and makes the result from those that are found. */

import { JOB_POINTS } from '../directory/limits.js'
import { type Manifest, TAG_BYTES } from '../directory/manifest.js'
import { entryAt, labelsOf, latestChange, type Published, shardNumber } from '../directory/rows.js'
import type { Job, Workshop } from '../directory/workshop.js'
import { unpack } from '../session/results.js'
import { forEachIndex } from '../turns.js'
import type { Item } from '../types.js'
import type { Contacts } from './contacts.js'
import { itemFields, OUTPUT_BYTES } from './query.js'

/** The sealed label of each member that is there. It is empty if the directory has none. */
export type Hits = Map<number, Uint8Array>

export async function locate(
  { shards, changes }: Manifest<Published>,
  tags: Uint8Array,
  count: number,
  workshop: Workshop,
): Promise<Hits> {
  const hits: Hits = new Map()
  const note = (member: number, part: Published, row: number): unknown =>
    hits.set(member, entryAt(labelsOf(part), part.width, row))
  const waiting = shards.map((part) => ({ part, members: [] as number[] }))
  const tagOf = (member: number): Uint8Array => entryAt(tags, TAG_BYTES, member)
  await forEachIndex(
    count,
    (member) => {
      const change = latestChange(changes, tagOf(member))
      if (!change) waiting[shardNumber(shards, tagOf(member))]?.members.push(member)
      else if (!change.isRemoved) note(member, change.part, change.row)
    },
    128,
  )
  const searches = waiting.filter(({ members }) => members.length > 0)
  const results = await workshop.perform(searches.length, (index): Job => {
    const { part, members } = searches[index] as (typeof searches)[number]
    const code = part.file.subarray(0, part.bytes - part.count * part.width)
    return { task: 'search', code, count: part.count, shardBits: Math.log2(shards.length), tags: members.map(tagOf) }
  })
  await forEachIndex(
    searches.length,
    (index) => {
      const { part, members } = searches[index] as (typeof searches)[number]
      results[index]?.words('rows').forEach((row, place) => {
        if (row >= 0) note(members[place] as number, part, row)
      })
    },
    1,
  )
  return hits
}

async function openLabels(members: number[], hits: Hits, outputs: Uint8Array, workshop: Workshop): Promise<Item[]> {
  const results = await workshop.perform(Math.ceil(members.length / JOB_POINTS), (job) => {
    const some = members.slice(job * JOB_POINTS, (job + 1) * JOB_POINTS)
    const sealed = itemFields(some.map((member) => hits.get(member) as Uint8Array))
    return { task: 'open', ...sealed, outputs: some.map((member) => entryAt(outputs, OUTPUT_BYTES, member)) }
  })
  const labels: Item[] = []
  for (const result of results) labels.push(...(await unpack(result)))
  return labels
}

export interface Matches {
  items: Item[]
  indices: number[]
  size: number
  labels?: Item[]
}

/** Without `outputs`, there are no labels. */
export async function matchesOf(
  hits: Hits,
  contacts: Contacts,
  outputs: Uint8Array | undefined,
  workshop: Workshop,
): Promise<Matches> {
  const [items, indices, matched] = [[] as Item[], [] as number[], [] as number[]]
  await forEachIndex(contacts.memberAt.length, (position) => {
    const member = contacts.memberAt[position] as number
    if (!hits.has(member)) return
    indices.push(position)
    // Members are numbered in order of first appearance.
    if (member <= (matched.at(-1) ?? -1)) return
    matched.push(member)
    items.push(contacts.originals[position] as Item)
  })
  const found = { items, indices, size: items.length }
  return outputs ? { ...found, labels: await openLabels(matched, hits, outputs, workshop) } : found
}
