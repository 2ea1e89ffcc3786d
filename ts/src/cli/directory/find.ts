/** `hushset directory find`. */

import { request } from 'node:https'
import { Readable } from 'node:stream'
import type { DirectoryOptions } from '../../discovery/types.js'
import { openDirectory } from '../../discovery.node.js'
import { Mark } from '../../session/results.js'
import type { Item } from '../../types.js'
import { type Flags, pick, refuseFlags } from '../flags.js'
import { Entries } from '../input/entries.js'
import { InputFile } from '../input/file.js'
import { namedOnly } from '../input/keys.js'
import { interruption } from '../interruption.js'
import { targetOf } from '../link/access.js'
import { byPosition, type Outcome } from '../outcome.js'
import { asCsv } from '../output/csv.js'
import { Destination } from '../output/destination.js'
import { asJson } from '../output/json.js'
import { tellRows, tellRun } from '../output/summary.js'
import { inform, showProgress } from '../terminal.js'

const MAX_ROWS = 1 << 22

/** Node's own `fetch` cannot be told which certificates to trust. Other hosts, such as a CDN, still go through it. */
function fetchTrusting(ca: string, host: string): DirectoryOptions['fetch'] {
  return (url, init) => {
    if (new URL(url).host !== host) return fetch(url, init)
    const options = {
      ca,
      method: init.method,
      headers: init.headers as Record<string, string>,
      signal: init.signal ?? undefined,
    }
    return new Promise((resolve, reject) => {
      const sent = request(url, options, (answer) => {
        const headers = Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)])
        // It throws on a status that may have no body, and that must reject.
        resolve(
          (async () =>
            new Response(Readable.toWeb(answer) as ReadableStream, { status: answer.statusCode, headers }))(),
        )
      })
      sent.on('error', reject).end(init.body)
    })
  }
}

/** `items` are the distinct matching keys in order, and `indices` all their positions, as the library gives them. */
function marksOf(keys: string[], items: Item[], indices: number[]): Uint8Array {
  const marks = new Uint8Array(keys.length)
  let next = 0
  for (const position of indices) {
    const isFirst = keys[position] === items[next]
    marks[position] = isFirst ? Mark.first : Mark.repeat
    if (isFirst) next++
  }
  return marks
}

export async function find(path: string, flags: Flags): Promise<void> {
  if (flags.json) refuseFlags(flags, ['raw'], 'does not go with --json, which has the whole result as it is.')
  const [{ url, ca, token }, out] = [targetOf(flags), new Destination(flags.out, [path, flags.tokenFile, flags.tlsCa])]
  const file = await InputFile.open(path, flags)
  const keys = [...(await Entries.load(file, flags, false, MAX_ROWS)).keys.texts()]
  inform(
    'You learn which of your keys are in the directory, and any labels. The server learns how many keys you announce.',
  )
  const remote = await openDirectory(url, {
    ...pick(flags, ['engine', 'threads', 'timeoutMs', 'deadlineMs', 'publicKey', 'cdnUrl', 'maxDownloadBytes']),
    token,
    signal: interruption.signal,
    normalize: namedOnly(file.normalizerName),
    fetch: ca === undefined ? undefined : fetchTrusting(ca, new URL(url).host),
  })
  const finding = remote.find(keys, { padTo: flags.padTo, onProgress: showProgress })
  const { items, indices, labels, size, stats } = await finding.catch(async (error) =>
    Promise.reject(await file.inLines(error)),
  )
  await remote.close()
  const marks = marksOf(keys, items, indices)
  const found = labels && { field: 'labels' as const, names: ['label'], at: byPosition(keys, marks, labels) }
  const outcome: Outcome = { size, stats, marks, found }
  tellRows(file, stats)
  await out.write(flags.json ? asJson(file, outcome) : asCsv(file, outcome, flags.raw === true))
  tellRun(outcome)
}
