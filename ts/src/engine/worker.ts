/** The script of a session's Worker. It serves one session at a time: a setup, then that session's commands. Its pool's helpers run the same script. */

import { becomeHelper, type HelperMessage, helperPool } from './helpers.js'
import { localWasmEngine } from './local.js'
import type { Command, Party, PartyEvent, PartySettings, Pool } from './types.js'

export interface WorkerSetup {
  module: WebAssembly.Module
  settings: PartySettings
}

export type WorkerMessage = PartyEvent | { type: 'ready' }

function post(message: WorkerMessage): void {
  postMessage(message, { transfer: 'bytes' in message ? [message.bytes.buffer] : [] })
}

let party: Party | undefined

/** More than this gains little, and each helper costs a page some megabytes. */
const MOST_THREADS_BY_DEFAULT = 8

// Where a module cannot be passed to a Worker, its starter must hear of it, and then does the work itself.
self.onmessageerror = (): never => {
  throw new Error('a message could not be read')
}

self.onmessage = ({ data }: MessageEvent<WorkerSetup | Command | HelperMessage>): void => {
  if ('helperModule' in data) {
    becomeHelper(data.helperModule)
  } else if ('module' in data) {
    const poolFor = (threads = Math.min(navigator.hardwareConcurrency, MOST_THREADS_BY_DEFAULT)): Pool | undefined =>
      threads > 1 ? helperPool(data.module, threads) : undefined
    party = localWasmEngine(data.module, poolFor).startParty(data.settings, post)
    post({ type: 'ready' })
  } else if ('type' in data) {
    party?.post(data)
  }
}
