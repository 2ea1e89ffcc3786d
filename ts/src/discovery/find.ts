/** One `find`, from the contacts to the result, in either mode. */

import { hasLabels, type Manifest, TAG_BYTES } from '../directory/manifest.js'
import type { Desk } from '../engine/types.js'
import { HushsetError, ignore } from '../errors.js'
import type { Source } from '../input/source.js'
import type { Scope } from '../scope.js'
import type { Item } from '../types.js'
import { padded, readContacts } from './contacts.js'
import { type Post, Searches } from './homomorphic.js'
import { type Call, request, retrying, routeUrl, Stale } from './http.js'
import { Meter } from './meter.js'
import { type Evaluations, Query } from './query.js'
import type { Tools } from './remote.js'
import { locate, matchesOf } from './search.js'
import type { Shelf } from './shelf.js'
import type { DirectoryOptions, Discovered, FindOptions } from './types.js'

export interface Server extends Tools {
  base: URL
  options: DirectoryOptions
}

export interface Client extends Server {
  shelf: Shelf
  /** Fetches the manifest. */
  refresh(call: Call): Promise<Manifest>
}

function poster({ base, options }: Server, route: string, publicKey: string, call: Call): Post {
  return (body, most, parameters) => {
    const url = routeUrl(base, route)
    for (const [name, value] of Object.entries({ publicKey, ...parameters }))
      if (name !== 'more' || Number(value) > 0) url.searchParams.set(name, String(value))
    return request({ url, body, most, isPrivate: true }, options, call)
  }
}

/** It is closed when the scope ends. */
async function deskFor({ openDesk, options }: Server, scope: Scope): Promise<Desk> {
  if (!openDesk) throw new HushsetError('UNSUPPORTED', "The directory has mode: 'fhe'. Give init the option fheWasm.")
  const desk = await openDesk(options.threads)
  if (scope.signal.aborted) desk.close()
  else scope.signal.addEventListener('abort', desk.close)
  return desk
}

export async function find(
  client: Client,
  input: Source,
  { padTo, onProgress }: FindOptions,
  scope: Scope,
): Promise<Discovered<Item>> {
  const { options, workshop } = client
  const meter = new Meter(scope, onProgress)
  meter.enter('input', 0.02)
  const contacts = await readContacts(input, options.normalize, scope)
  const { skipped, memberAt, members } = contacts
  const announced = padded(members, padTo)
  const query = new Query(announced, workshop)

  meter.enter('blind', 0.25)
  const early = client.refresh(meter)
  early.catch(ignore)
  await query.blind(meter.advance)

  let desk: Desk | undefined
  /** A new shape does not call for the OPRF again, or for its quota. */
  let known: (Evaluations & { publicKey: string }) | undefined
  const { directory, searches, tags, outputs } = await retrying(Stale, scope, async (isRepeat) => {
    meter.enter('download', 0.4)
    // The files or the module come first, so that a failed download costs no quota.
    const directory = await client.shelf.stock(await (isRepeat ? client.refresh(meter) : early), meter, meter.advance)
    const { publicKey, mode } = directory
    if (mode === 'fhe') desk ??= await deskFor(client, scope)
    const searches =
      desk && mode === 'fhe'
        ? await Searches.plan(desk, directory, announced.length, options.maxDownloadBytes)
        : undefined

    meter.enter('evaluate', searches ? 0.5 : 0.95)
    if (known?.publicKey !== publicKey) {
      const post = poster(client, 'directory/evaluate', publicKey, meter)
      const ask: Parameters<Query['evaluate']>[1] = (body, most, more) => post(body, most, { more })
      known = { publicKey, ...(await query.evaluate(publicKey, ask, meter.advance)) }
    }
    // Padding comes last, and is all one tag.
    const tags = known.tags.subarray(0, members.length * TAG_BYTES)
    if (searches) meter.enter('ask', 0.95)
    await searches?.send(tags, poster(client, 'directory/search', publicKey, meter), meter.advance)
    return { directory, searches, tags, outputs: known.outputs }
  })

  // Nothing is sent or retried from here on, since it could depend on what matched.
  meter.enter('search', 1)
  const hits = await (searches ? searches.read(meter.advance) : locate(directory, tags, members.length, workshop))
  const isLabelled = (searches ? searches.hasLabels : hasLabels(directory)) || directory.size === 0
  const matches = await matchesOf(hits, contacts, isLabelled ? outputs : undefined, workshop)
  const counts = { peerSize: directory.size, skipped, duplicates: memberAt.length - skipped - members.length }
  return {
    ...matches,
    stats: {
      protocol: directory.mode,
      engine: workshop.engine,
      suite: 'ristretto255-SHA512',
      ...counts,
      ...meter.finish(),
    },
  }
}
