/**
 * Shares a server's sessions and memory among its clients.
 *
 * A client past a limit on sessions is refused. Work that lacks memory waits, and smaller work may
 * pass it, so that one large request holds nobody up.
 */

import { HushsetError } from '../errors.js'
import type { Settings } from './options.js'
import type { Load } from './types.js'

export function busy(reason: string): HushsetError {
  return new HushsetError('RATE_LIMITED', `The server is busy: ${reason}.`, { retryAfterMs: 1000 })
}

/** One session or request. */
export interface Seat {
  /** Moves it from its address to its account. */
  assign(client: string): void
  /** Resolves once it holds this much memory in place of what it held. */
  hold(bytes: number): Promise<void>
  leave(): void
}

interface Tally {
  seats: number
  memory: number
}

interface Holder {
  client: string
  memory: number
}

interface Wish {
  bytes: number
  resolve(): void
  reject(error: HushsetError): void
}

export class Capacity {
  readonly #limits: Settings
  readonly #total: Tally = { seats: 0, memory: 0 }
  readonly #clients = new Map<string, Tally>()
  /** In order of arrival. */
  readonly #waiting = new Map<Holder, Wish>()

  constructor(limits: Settings) {
    this.#limits = limits
  }

  get load(): Load {
    return { sessions: this.#total.seats, waiting: this.#waiting.size, memory: this.#total.memory }
  }

  enter(client: string): Seat {
    if (this.#total.seats >= this.#limits.maxSessions) throw busy('it has reached maxSessions')
    this.#checkShare(client)
    const holder: Holder = { client, memory: 0 }
    let hasLeft = false
    const ended = (): HushsetError => new HushsetError('ABORTED', 'It ended while it waited for memory.')
    const withdraw = (): void => {
      this.#waiting.get(holder)?.reject(ended())
      this.#waiting.delete(holder)
    }
    this.#count(holder, 1, 0)
    return {
      assign: (account) => {
        if (hasLeft || account === holder.client) return
        this.#checkShare(account)
        this.#count(holder, -1, 0)
        holder.client = account
        this.#count(holder, 1, 0)
      },
      hold: (bytes) =>
        new Promise((resolve, reject) => {
          if (hasLeft) throw ended()
          if (bytes > this.#limits.maxMemory) {
            throw new HushsetError(
              'LIMIT_EXCEEDED',
              `The operation needs about ${bytes} bytes, which is more than maxMemory.`,
            )
          }
          withdraw()
          this.#waiting.set(holder, { bytes, resolve, reject })
          this.#grant()
        }),
      leave: () => {
        if (hasLeft) return
        hasLeft = true
        withdraw()
        this.#count(holder, -1, -holder.memory)
        this.#grant()
      },
    }
  }

  #checkShare(client: string): void {
    if ((this.#clients.get(client)?.seats ?? 0) >= this.#limits.maxSessionsPerAccount)
      throw busy('this client has reached maxSessionsPerAccount')
  }

  #count(holder: Holder, seats: number, memory: number): void {
    const own = this.#clients.get(holder.client) ?? { seats: 0, memory: 0 }
    for (const tally of [own, this.#total]) {
      tally.seats += seats
      tally.memory += memory
    }
    holder.memory += memory
    if (own.seats > 0) this.#clients.set(holder.client, own)
    else this.#clients.delete(holder.client)
  }

  /** A client that already has work running may take no more than half. */
  #fits({ client, memory }: Holder, bytes: number): boolean {
    const [{ maxMemory }, others] = [this.#limits, (this.#clients.get(client)?.memory ?? 0) - memory]
    return (
      bytes <= memory ||
      (this.#total.memory + bytes - memory <= maxMemory && (others === 0 || others + bytes <= maxMemory / 2))
    )
  }

  #grant(): void {
    // Those that hold memory go first, since they are the ones that will give it back.
    const waiting = [...this.#waiting].sort(([a], [b]) => Math.sign(b.memory) - Math.sign(a.memory))
    let [hasShrunk, stuck] = [false, [] as Holder[]]
    for (const [holder, { bytes, resolve }] of waiting) {
      if (!this.#fits(holder, bytes)) {
        if (holder.memory > 0) stuck.push(holder)
      } else if (holder.memory > 0 || !this.#isOwed(holder, stuck)) {
        hasShrunk ||= bytes < holder.memory
        this.#waiting.delete(holder)
        this.#count(holder, 0, bytes - holder.memory)
        resolve()
      }
    }
    if (hasShrunk) this.#grant()
    else this.#breakDeadlock(stuck)
  }

  /** A client's new work does not take the memory that its started work is waiting for. */
  #isOwed({ client }: Holder, stuck: Holder[]): boolean {
    return stuck.some((holder) => holder.client === client)
  }

  /** If all who hold memory are waiting for more, the one that asks for most is refused. */
  #breakDeadlock(stuck: Holder[]): void {
    if (stuck.length === 0 || stuck.reduce((sum, holder) => sum + holder.memory, 0) < this.#total.memory) return
    const asks = (holder: Holder): number => this.#waiting.get(holder)?.bytes ?? 0
    const greediest = stuck.reduce((most, holder) => (asks(holder) >= asks(most) ? holder : most))
    this.#waiting.get(greediest)?.reject(busy('it has reached maxMemory'))
    this.#waiting.delete(greediest)
  }
}
