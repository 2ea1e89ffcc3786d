/** The script of a session's Worker. It serves one session at a time: a setup, then that session's commands. */

import { localWasmEngine } from './local.js'
import type { Command, Party, PartyEvent, PartySettings } from './types.js'

export interface WorkerSetup {
  module: WebAssembly.Module
  settings: PartySettings
}

export type WorkerMessage = PartyEvent | { type: 'ready' }

function post(message: WorkerMessage): void {
  postMessage(message, { transfer: 'bytes' in message ? [message.bytes.buffer] : [] })
}

let party: Party | undefined

self.onmessage = ({ data }: MessageEvent<WorkerSetup | Command>): void => {
  if ('module' in data) {
    party = localWasmEngine(data.module).startParty(data.settings, post)
    post({ type: 'ready' })
  } else {
    party?.post(data)
  }
}
