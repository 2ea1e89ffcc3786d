/** Ctrl-C and the other signals that end the command. */

class Interruption {
  /** How long the peer has to hear of it. */
  static readonly GRACE_MS = 500
  readonly #controller = new AbortController()
  readonly signal = this.#controller.signal
  /** Set by a server, for which a signal is the usual way to end. */
  isExpected = false

  /** Rejects soon after a signal, whatever `work` is waiting for. */
  guard(work: Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
        process.on(name, () => {
          if (name === 'SIGHUP' && this.isExpected) return
          if (this.signal.aborted) reject(name)
          this.#controller.abort(name)
          if (!this.isExpected) setTimeout(reject, Interruption.GRACE_MS, name)
        })
      }
      work.then(resolve, reject)
    })
  }
}

export const interruption: Interruption = new Interruption()
