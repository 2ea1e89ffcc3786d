/** Keeps a few things that are costly to make, for a short while after their last use. */

const KEEP_MS = 10_000

export class Spares<T> {
  readonly #most: number
  readonly #dispose: (spare: T) => void
  readonly #timers = new Map<T, ReturnType<typeof setTimeout>>()

  constructor(most: number, dispose: (spare: T) => void = () => {}) {
    this.#most = most
    this.#dispose = dispose
  }

  take(): T | undefined {
    const spare = [...this.#timers.keys()].pop()
    if (spare !== undefined) this.#forget(spare)
    return spare
  }

  keep(spare: T): void {
    const expire = (): void => {
      this.#forget(spare)
      this.#dispose(spare)
    }
    if (this.#timers.size >= this.#most) {
      expire()
      return
    }
    const timer = setTimeout(expire, KEEP_MS)
    timer.unref?.()
    this.#timers.set(spare, timer)
  }

  #forget(spare: T): void {
    clearTimeout(this.#timers.get(spare))
    this.#timers.delete(spare)
  }
}
