/** What a server says of its directory. docs/wire-format.md has the format. */

import { decodeText } from '../engine/fields.js'
import { HushsetError } from '../errors.js'
import { parseJson } from '../json.js'
import { isObject } from '../options.js'
import type { Normalizer } from '../types.js'
import type { Workshop } from './workshop.js'

export const MANIFEST_TYPE = 'application/vnd.hushset.directory'

export const [POINT_BYTES, PROOF_BYTES, TAG_BYTES] = [32, 64, 16]

const NAME_LENGTH = 32

/** The name of the published file at this path. */
export const nameIn = (path: string): string => path.slice(-NAME_LENGTH)

/** A published file: its tags, then a sealed label of `width` bytes for each. */
export interface Listing {
  name: string
  bytes: number
  count: number
  /** Zero if there are no labels. */
  width: number
}

export const MODES = ['download', 'fhe'] as const

export interface Manifest<Part extends Listing = Listing> {
  mode: (typeof MODES)[number]
  /** How an `fhe` directory is laid out. A manifest that has it lists no files. */
  shape?: string | undefined
  publicKey: string
  /** The normaliser's name, or `none`. */
  normalize: string
  size: number
  /** A power of two of them, which divide the tags by their first bits. */
  shards: Part[]
  /** Oldest first. The newest row for a tag stands. */
  changes: Part[]
}

/** The manifest with nothing in its parts but what is published. */
export function publicPart({ mode, shape, publicKey, normalize, size, shards, changes }: Manifest): object {
  const list = (parts: Listing[]): Listing[] =>
    parts.map(({ name, bytes, count, width }) => ({ name, bytes, count, width }))
  return { version: 1, mode, shape, publicKey, normalize, size, shards: list(shards), changes: list(changes) }
}

export async function nameOf(file: Uint8Array, workshop: Workshop): Promise<string> {
  return (await workshop.performOne({ task: 'name', file })).text('name')
}

/** A checksum comes first, since a damaged manifest could otherwise hide a change. */
export async function encodeManifest(manifest: Manifest, workshop: Workshop): Promise<string> {
  const text = `\n${JSON.stringify(publicPart(manifest))}`
  return (await nameOf(new TextEncoder().encode(text), workshop)) + text
}

export async function decodeManifest(body: Uint8Array, workshop: Workshop): Promise<Manifest> {
  const text = body.subarray(NAME_LENGTH)
  const isWhole = decodeText(body.subarray(0, NAME_LENGTH)) === (await nameOf(text, workshop))
  const manifest = isWhole ? parseManifest(text) : undefined
  if (!manifest || (manifest.mode === 'fhe') !== (manifest.shape !== undefined))
    throw new HushsetError(
      'PEER_MISBEHAVED',
      "The directory's manifest is damaged. Check what lies between you and the server.",
    )
  return manifest
}

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0
const matches = (pattern: RegExp, value: unknown): boolean => typeof value === 'string' && pattern.test(value)

function isListing(part: unknown, isChange: boolean): boolean {
  if (!isObject(part) || !matches(/^[0-9a-f]{32}$/, part.name)) return false
  const { bytes, count, width } = part
  if (!(isCount(bytes) && isCount(count) && isCount(width))) return false
  return isChange ? bytes === count * (TAG_BYTES + width) : bytes > count * (1 + width)
}

/** Gives nothing if it is malformed. Fields that it does not know are kept. */
export function parseManifest(json: Uint8Array): Manifest | undefined {
  const manifest = parseJson(json)
  const { version, mode, shape, publicKey, normalize, size, shards, changes } = manifest
  if (isCount(version) && (version !== 1 || !MODES.some((known) => known === mode))) {
    throw new HushsetError('UNSUPPORTED', 'The directory was made by a later version of Hushset. Upgrade this one.')
  }
  const isSound =
    version === 1 &&
    matches(/^[0-9a-f]{64}$/, publicKey) &&
    matches(/^[ -~]{1,64}$/, normalize) &&
    isCount(size) &&
    Array.isArray(shards) &&
    Array.isArray(changes) &&
    (shape === undefined
      ? 256 % shards.length === 0
      : matches(/^[\d.]{1,64}$/, shape) && shards.length + changes.length === 0) &&
    shards.every((part) => isListing(part, false)) &&
    changes.every((part) => isListing(part, true) && part.width > 0 === shards[0].width > 0) &&
    shards.every((part) => part.width === shards[0].width)
  return isSound ? (manifest as unknown as Manifest) : undefined
}

export const hasLabels = ({ shards }: Manifest): boolean => (shards[0] as Listing).width > 0

export const totalBytes = (parts: Listing[]): number => parts.reduce((sum, part) => sum + part.bytes, 0)

export const nameOfNormalizer = (given: Normalizer | undefined): string => given?.name ?? 'none'

export function checkNormalizer({ normalize }: Manifest, given: Normalizer | undefined): void {
  const name = nameOfNormalizer(given)
  if (name === normalize) return
  const theirs = normalize.replace(/[^\w .,:/@+-]/g, '?')
  throw new HushsetError(
    'MISMATCH',
    `The normalisers differ: '${name}' here, and '${theirs}' in the directory. Give the same normalize.`,
  )
}
