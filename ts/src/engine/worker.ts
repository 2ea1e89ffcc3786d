/** The script of a session's Worker. The first message sets it up, and the rest are commands. */

import { localWasmEngine } from './local.js'
import type { Command, PartyEvent, PartySettings } from './types.js'

export interface WorkerSetup {
  module: WebAssembly.Module
  settings: PartySettings
}

export type WorkerMessage = PartyEvent | { type: 'ready' }

function post(message: WorkerMessage): void {
  postMessage(message, { transfer: 'bytes' in message ? [message.bytes.buffer] : [] })
}

self.onmessage = ({ data }: MessageEvent<WorkerSetup>): void => {
  const party = localWasmEngine(data.module).startParty(data.settings, post)
  self.onmessage = (event: MessageEvent<Command>): void => party.post(event.data)
  post({ type: 'ready' })
}
