/** Holds a server's operations to its memory and its quota. */

import { type HushsetError, ignore } from '../errors.js'
import type { Gate } from '../session/operation.js'
import { busy, type Seat } from './capacity.js'
import type { Ledger } from './quota.js'
import type { House, Visit } from './visit.js'

/** Round figures above what an operation was measured to need, whatever its peer brings. */
const FIXED_BYTES = 2 << 20
const BYTES_PER_ITEM = 256
/** The core may hold the input twice, and pad it. */
const INPUT_COPIES = 3
const GUESSED_ITEM_LENGTH = 32

const ownMemory = (items: number, bytes: number): number => FIXED_BYTES + BYTES_PER_ITEM * items + INPUT_COPIES * bytes

export class Gatekeeper {
  readonly #house: House
  readonly #ledger: Ledger | undefined
  /** What the latest input came to, as a guess at the next whose length is unknown. */
  #latest = FIXED_BYTES

  constructor(house: House, ledger: Ledger | undefined) {
    this.#house = house
    this.#ledger = ledger
  }

  open(visit: Visit, seat: Seat): Gate {
    const [start, { capacity, settings }] = [performance.now(), this.#house]
    let isOver = false
    let patience: ReturnType<typeof setInterval> | undefined
    let [own, held, items]: [number, number, number?] = [0, 0]
    let [hasAdvanced, evict]: [boolean, (error: HushsetError) => void] = [false, ignore]
    /** A peer can stall with signs of life alone. It may, until its memory is wanted. */
    const bePatient = (ms: number): void => {
      const check = (): void => {
        if (!hasAdvanced && capacity.load.waiting > 0)
          evict(busy('others need the memory that it held for this client'))
        hasAdvanced = false
      }
      hasAdvanced = false
      if (Number.isFinite(ms) && !isOver) patience = setInterval(check, ms)
    }
    // Until the peer's size is known, as much again is set aside for it. Otherwise the memory could
    // fill with operations that all need more.
    const holdFor = (bytes: number): Promise<void> => {
      held = Math.max(bytes, Math.min(2 * bytes, Math.floor(settings.maxMemory / 2)))
      return seat.hold(held)
    }
    return {
      begin: (count) =>
        holdFor(
          Math.min(
            settings.maxMemory,
            count === undefined ? this.#latest : ownMemory(count, GUESSED_ITEM_LENGTH * count),
          ),
        ),
      load: async (count, bytes) => {
        own = ownMemory(count, bytes)
        if (own > held) await holdFor(own)
      },
      wait(fail) {
        evict = fail
        bePatient(settings.handshakeMs)
      },
      advance() {
        hasAdvanced = items !== undefined
      },
      admit: async (peerSize, memory) => {
        clearInterval(patience)
        ;[items, this.#latest] = [peerSize, own]
        await seat.hold(own + memory)
        // An empty set costs one, or runs would be free.
        await this.#ledger?.charge(visit.client, Math.max(1, peerSize))
        bePatient(settings.timeoutMs)
      },
      end(operation, error) {
        isOver = true
        clearInterval(patience)
        if (!error) seat.hold(0).catch(ignore)
        visit.tell({ type: 'operation', operation, items }, error, start)
      },
    }
  }
}
