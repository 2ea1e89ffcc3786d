/** Lets a closing server's work finish. */

import { HushsetError } from '../errors.js'
import type { Guest } from './visit.js'

/** A party at work sends something every second, so a session that is silent for this long is idle. */
const IDLE_MS = 2000

/** Resolves once the guests that are here now have gone. Idle ones are ended early, and the rest after `graceMs`. */
export async function drain(guests: Set<Guest>, graceMs: number): Promise<void> {
  const error = new HushsetError('ABORTED', 'The server was closed.')
  const traffic = new Map([...guests].map((guest) => [guest, guest.traffic?.()]))
  const endIdle = (): void => {
    for (const [guest, before] of traffic) {
      if (before !== undefined && guest.traffic?.() === before) guest.cancel(error)
      traffic.set(guest, guest.traffic?.())
    }
  }
  const endAll = (): void => {
    for (const guest of guests) guest.cancel(error)
  }
  const timers = [setInterval(endIdle, IDLE_MS), Number.isFinite(graceMs) ? setTimeout(endAll, graceMs) : undefined]
  await Promise.all([...traffic.keys()].map(({ ended }) => ended))
  timers.forEach(clearTimeout)
  endAll()
}
