/** The slim entry, given what differs between a browser and Node. */

import { stamp } from '../embedded/sessions/stamp.js'
import { spareWorkers, workerEngine } from '../engine/worker-party.js'
import { type Openers, openers, type Platform } from '../session/open.js'
import { suppliedDesks } from './desks.js'
import { supply } from './supply.js'
import type { Init } from './types.js'

interface Slim extends Openers {
  init: Init
}

export function slim(dial: Platform['dial'], read?: Parameters<typeof supply>[3]): Slim {
  const { init, take } = supply(
    'hushset.wasm',
    stamp,
    ({ module, startWorker }, options) => ({
      ...workerEngine(module, startWorker, spareWorkers()),
      openDesk: suppliedDesks(options, read),
    }),
    read,
  )
  return { init, ...openers({ loadEngine: take, dial }) }
}
