/** The clock that the core lacks: it paces keep-alives and measures the peer's silence. */

/** Ticks per timeout. One late keep-alive must not be enough to end a session. */
const TICKS = 4
const SHORTEST_TICK_MS = 5
const LONGEST_TICK_MS = 1000

export interface Watched {
  /** Whether we can do nothing until the peer sends. */
  isWaiting(): boolean
  keepAlive(): void
  onSilence(): void
}

export class Watchdog {
  readonly #timeoutMs: number
  readonly #watched: Watched
  #tickMs = LONGEST_TICK_MS
  #timer: ReturnType<typeof setInterval> | undefined
  #silentMs = 0
  #hasHeard = false

  constructor(timeoutMs: number, watched: Watched) {
    this.#timeoutMs = timeoutMs
    this.#watched = watched
    this.paceFor(timeoutMs)
  }

  /** Ticks often enough for a party with this timeout. */
  paceFor(timeoutMs: number): void {
    if (!(timeoutMs > 0)) return
    this.#tickMs = Math.max(SHORTEST_TICK_MS, Math.min(this.#tickMs, timeoutMs / TICKS))
    if (this.#timer === undefined) return
    this.setRunning(false)
    this.setRunning(true)
  }

  heard(): void {
    this.#hasHeard = true
  }

  setRunning(isRunning: boolean): void {
    if (!isRunning) {
      clearInterval(this.#timer)
      this.#timer = undefined
    } else if (this.#timer === undefined) {
      this.#silentMs = 0
      this.#timer = setInterval(() => this.#tick(), this.#tickMs)
    }
  }

  /** Counts ticks, not time: while our own thread is blocked, the peer's bytes sit unread. */
  #tick(): void {
    this.#silentMs = this.#hasHeard || !this.#watched.isWaiting() ? 0 : this.#silentMs + this.#tickMs
    this.#hasHeard = false
    if (this.#silentMs >= this.#timeoutMs) this.#watched.onSilence()
    else this.#watched.keepAlive()
  }
}
