/** A transport carries bytes in order. It knows nothing of frames. */

import type { HushsetError } from '../errors.js'

export interface Listener {
  /** A borrowed buffer may be used only until the call returns. */
  onBytes(bytes: Uint8Array, isBorrowed: boolean): void
  /** No more will arrive. `reason` is given if the transport knows more than that. */
  onEnd(reason?: HushsetError): void
}

export interface Transport {
  listen(listener: Listener): void
  /** Never fails: if the peer has gone, its last words or the end of the input will say why. */
  write(bytes: Uint8Array): void
  /** Bytes written that have not yet left. */
  backlog(): number
  /** Flushes what it can, and releases everything. It never rejects. */
  close(): Promise<void>
}

/** More than an honest peer can make us queue: four times the window that it grants. */
export const MAX_BACKLOG = 16 << 20

const CLOSE_GRACE_MS = 2000

/** Waits for an orderly close, but not for a peer that has stopped reading. */
export function withinGrace(closing: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer)
      resolve()
    }
    const timer = setTimeout(finish, CLOSE_GRACE_MS)
    closing.then(finish, finish)
  })
}
