/** Has the core check a party's options now, so that a bad one shows before a long file is read or a peer is met. */

import type { Engine } from '../engine/types.js'
import { HushsetError } from '../errors.js'
import { checkOptions, REQUEST_RULES } from '../options.js'
import { encodeRequest } from '../session/operation.js'
import type { Role } from '../types.js'
import type { Flags } from './flags.js'
import { readClamp } from './input/amounts.js'
import { type Operation, plainOptions } from './party.js'

export function rehearse(operation: Operation, role: Role, flags: Flags, engine: Engine): Promise<void> {
  const clamp = flags.clamp === undefined ? undefined : readClamp(flags.clamp)
  const options = { ...plainOptions(flags), clamp: clamp?.at(flags.scale ?? clamp.places) }
  checkOptions(options, REQUEST_RULES, operation)
  return new Promise((resolve, reject) => {
    // The first error ends a run, so ours comes back only if the request had none.
    const party = engine.startParty({ timeoutMs: Infinity, threads: 1 }, (event) => {
      if (event.type === 'failed')
        event.code === 'DISCONNECTED' ? resolve() : reject(new HushsetError(event.code, event.message))
    })
    party.post({ type: 'prepare', request: encodeRequest({ operation, role, options }, engine) })
    party.post({ type: 'end' })
  })
}
