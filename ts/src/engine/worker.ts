/** The script of a session's Worker. It serves one session at a time: a setup, then that session's commands. Its pool's helpers run the same script. */

import { instantiate } from '../embedded/sessions/glue.js'
import { becomeHelper, browserThreads, Crew, type HelperMessage, refuseMessage } from './helpers.js'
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

const crew = new Crew(instantiate, () => new Worker(self.location.href, { name: 'hushset helper' }))

self.onmessageerror = refuseMessage

self.onmessage = ({ data }: MessageEvent<WorkerSetup | Command | HelperMessage>): void => {
  if ('helperModule' in data) {
    becomeHelper(instantiate(data.helperModule))
  } else if ('module' in data) {
    const poolFor = (threads = browserThreads()): Pool | undefined =>
      threads > 1 ? crew.pool(data.module, threads) : undefined
    party = localWasmEngine(data.module, poolFor).startParty(data.settings, post)
    post({ type: 'ready' })
  } else if ('type' in data) {
    party?.post(data)
  }
}
