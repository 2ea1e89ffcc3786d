/** The server party: sessions over WebSocket, and a directory over HTTP, behind one door. */

import { openWorkshop } from '../directory/workshop-node.js'
import { loadEngine } from '../engine/node.js'
import { abortError, invalid } from '../errors.js'
import type { Role } from '../types.js'
import { addressReader } from './addresses.js'
import { Capacity } from './capacity.js'
import { Catalogue, LINGER_MS } from './catalogue.js'
import { drain } from './drain.js'
import { mount } from './mount.js'
import { aDirectory, graceOf, settle } from './options.js'
import { openLedger } from './quota.js'
import { Routes } from './routes.js'
import { sessionDoor } from './sessions.js'
import type { Handler, ServeOptions, Server } from './types.js'
import type { House } from './visit.js'

const CLOSING_GRACE_MS = 30_000

/** Serves `options.directory`, and calls `handler` with a session for each client. The role is `sender` by default. */
export async function serve<R extends Role = 'sender'>(
  options: ServeOptions<R>,
  handler?: Handler<R>,
): Promise<Server> {
  const settings = settle(options, handler)
  const { signal } = settings
  const house: House = {
    settings,
    capacity: new Capacity(settings),
    addressOf: addressReader(settings.trustedProxies),
    isClosing: false,
    guests: new Set(),
  }
  const [engine, workshop, ledger] = [
    await loadEngine(settings.engine),
    await openWorkshop(settings),
    await openLedger(settings),
  ]
  const catalogue = new Catalogue(workshop, settings.directory)
  const release = (): void => {
    signal?.removeEventListener('abort', cancel)
    ledger.close()
    catalogue.close()
  }
  const cancel = (): Promise<void> => close(0)
  const upgrade = sessionDoor(house, engine, settings.quota ? ledger : undefined, handler as Handler<Role> | undefined)
  const mounted = await mount(settings, upgrade, new Routes(house, catalogue, ledger, workshop).respond).catch(
    (error) => {
      release()
      throw error
    },
  )

  let closed: Promise<void> | undefined
  const close = async (graceMs: number): Promise<void> => {
    house.isClosing = true
    await drain(house.guests, graceMs)
    closed ??= mounted.release().then(release)
    await closed
  }
  if (signal?.aborted) {
    await cancel()
    throw abortError(signal)
  }
  signal?.addEventListener('abort', cancel)
  return {
    get url() {
      return mounted.url()
    },
    get load() {
      return house.capacity.load
    },
    setDirectory(directory, grace = {}) {
      const expected = aDirectory(directory)
      if (expected) throw invalid(`setDirectory needs ${expected}.`)
      catalogue.set(directory, graceOf(grace, LINGER_MS, 'setDirectory'))
    },
    // As an event's listener it is given a signal's name or the like, which is no option.
    close: async (grace) => await close(graceOf(typeof grace === 'object' ? grace : {}, CLOSING_GRACE_MS, 'close')),
  }
}
