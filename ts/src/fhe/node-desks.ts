/** The desks of Node: the addon's, or else WebAssembly in worker threads. */

import { availableParallelism } from 'node:os'
import { addonFor } from '../engine/addon.js'
import { startThread } from '../engine/thread.js'
import type { Desk, OpenDesk } from '../engine/types.js'
import { ignore } from '../errors.js'
import type { SessionOptions } from '../types.js'
import { checked, have } from './desk.js'
import { openInlineDesk } from './load.js'

export function nodeDesks(engine: SessionOptions['engine']): OpenDesk {
  return async (threads = availableParallelism()) => {
    const addon = addonFor(engine)
    if (!addon) return await openInlineDesk(startThread)
    const native = new addon.Desk()
    const desk: Desk = {
      perform: checked((job) => native.perform(job, threads)),
      close: () => void have(desk, 'clear').catch(ignore),
    }
    return desk
  }
}
