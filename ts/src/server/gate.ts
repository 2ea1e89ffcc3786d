/** Holds a server's operations to its memory and its quota. */

import type { Gate } from '../session/operation.js'
import type { Seat } from './capacity.js'
import type { Ledger } from './quota.js'
import type { Visit } from './visit.js'

/** Round figures above what an operation was measured to need, whatever its peer brings. */
const FIXED_BYTES = 2 << 20
const BYTES_PER_ITEM = 256
/** The core may hold the input twice, and pad it. */
const INPUT_COPIES = 3
const GUESSED_ITEM_LENGTH = 32

const ownMemory = (items: number, bytes: number): number => FIXED_BYTES + BYTES_PER_ITEM * items + INPUT_COPIES * bytes

export class Gatekeeper {
  readonly #maxMemory: number
  readonly #ledger: Ledger | undefined
  /** What the latest input came to, as a guess at the next whose length is unknown. */
  #latest = FIXED_BYTES

  constructor(maxMemory: number, ledger: Ledger | undefined) {
    this.#maxMemory = maxMemory
    this.#ledger = ledger
  }

  open(visit: Visit, seat: Seat): Gate {
    const start = performance.now()
    let [own, held, items]: [number, number, number?] = [0, 0]
    // Until the peer's size is known, as much again is set aside for it. Otherwise the memory could
    // fill with operations that all need more.
    const holdFor = (bytes: number): Promise<void> => {
      held = Math.max(bytes, Math.min(2 * bytes, Math.floor(this.#maxMemory / 2)))
      return seat.hold(held)
    }
    return {
      begin: (count) =>
        holdFor(
          Math.min(this.#maxMemory, count === undefined ? this.#latest : ownMemory(count, GUESSED_ITEM_LENGTH * count)),
        ),
      load: async (count, bytes) => {
        own = ownMemory(count, bytes)
        if (own > held) await holdFor(own)
      },
      admit: async (peerSize, memory) => {
        ;[items, this.#latest] = [peerSize, own]
        await seat.hold(own + memory)
        // An empty set costs one, or runs would be free.
        await this.#ledger?.charge(visit.client, Math.max(1, peerSize))
      },
      end(operation, error) {
        if (!error) seat.hold(0).catch(() => {})
        visit.tell({ type: 'operation', operation, items }, error, start)
      },
    }
  }
}
