/** `hushset directory serve`. */

import { once } from 'node:events'
import { invalid } from '../../errors.js'
import { addressReader, networkOf } from '../../server/addresses.js'
import { serve } from '../../server/serve.js'
import type { ServeOptions } from '../../server/types.js'
import { explain } from '../exit.js'
import { type Flags, pick } from '../flags.js'
import { interruption } from '../interruption.js'
import { doorOf, isToken } from '../link/access.js'
import { shownAddress } from '../link/meet.js'
import { inform, plural, say, warn } from '../terminal.js'
import { openSaved } from './saved.js'

function quotaOf({ quota }: Flags): ServeOptions['quota'] {
  if (quota === undefined || quota === 'none') return quota && false
  const [, items, seconds] = quota.match(/^(\d+)\/(\d+)$/) ?? []
  if (!items) throw invalid("--quota must be items/seconds, as in 20000/86400, or 'none'.")
  return { items: Number(items), seconds: Number(seconds) }
}

export async function serveFile(path: string, flags: Flags): Promise<void> {
  const [door, quota, addressOf] = [doorOf(flags), quotaOf(flags), addressReader(flags.trustedProxies)]
  const { token, ...place } = door
  const { directory } = await openSaved(path, flags)
  const server = await serve({
    ...place,
    ...pick(flags, ['engine', 'threads', 'timeoutMs', 'deadlineMs', 'store', 'trustedProxies']),
    directory,
    quota,
    origins: flags.origins?.includes('*') ? '*' : (flags.origins ?? []),
    // All clients share the token, so each one's address is its account.
    authorize: (given, request) => (isToken(token, given) ? networkOf(addressOf(request)) : undefined),
    onEvent: ({ type, code, address, items }) => {
      if (code) inform(`${address} was refused: ${code}.`)
      else if (type === 'query') inform(`${address} looked up ${plural(items ?? 0, 'key')}.`)
    },
  })
  const reload = async (): Promise<void> => {
    const saved = await openSaved(path, flags)
    server.setDirectory(saved.directory)
    say(`Loaded ${path} again: ${plural(saved.directory.size, 'key')}.`)
  }
  let reloaded = Promise.resolve()
  interruption.isExpected = true
  process.on('SIGHUP', () => {
    reloaded = reloaded
      .then(reload)
      .catch((error) => warn(`The earlier directory stays in use. ${explain(error).message}`))
  })
  inform(
    `Clients learn which of their keys are among the ${plural(directory.size, 'key')} here, and any labels. You learn how many each looks up.`,
  )
  say(`Listening at ${shownAddress(server.url, door)}`)
  if (!interruption.signal.aborted) await once(interruption.signal, 'abort')
  await server.close()
}
