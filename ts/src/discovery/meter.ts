/** The progress and statistics of one `find`. */

import { tellProgress } from '../errors.js'
import type { Scope } from '../scope.js'
import type { PhaseStats, Progress, Stats } from '../types.js'
import type { Call } from './http.js'

export class Meter implements Call {
  readonly scope: Scope
  readonly #onProgress: ((progress: Progress) => void) | undefined
  readonly #phases: PhaseStats[] = []
  #since = performance.now()
  #span = { start: 0, end: 0 }
  #fraction = 0

  constructor(scope: Scope, onProgress: ((progress: Progress) => void) | undefined) {
    this.scope = scope
    this.#onProgress = onProgress
  }

  /** Starts a phase that will bring the call to the fraction `until`. */
  enter(name: string, until: number): void {
    this.#lap()
    this.#phases.push({ name, ms: 0, bytesSent: 0, bytesReceived: 0 })
    this.#span = { start: this.#span.end, end: Math.max(until, this.#span.end) }
    this.advance(0)
  }

  /** Reports that this share of the phase is done, and throws if the call has failed. */
  readonly advance = (share: number): void => {
    this.scope.check()
    this.#fraction = Math.max(this.#fraction, this.#span.end - (this.#span.end - this.#span.start) * (1 - share))
    tellProgress(
      this.#onProgress,
      { phase: this.#phases.at(-1)?.name ?? '', fraction: this.#fraction },
      this.scope.fail,
    )
    this.scope.check()
  }

  readonly count = (sent: number, received: number): void => {
    const phase = this.#phases.at(-1) as PhaseStats
    phase.bytesSent += sent
    phase.bytesReceived += received
  }

  finish(): Pick<Stats, 'bytesSent' | 'bytesReceived' | 'ms' | 'phases'> {
    this.advance(1)
    this.#lap()
    const total = (name: 'ms' | 'bytesSent' | 'bytesReceived'): number =>
      this.#phases.reduce((sum, phase) => sum + phase[name], 0)
    return {
      bytesSent: total('bytesSent'),
      bytesReceived: total('bytesReceived'),
      ms: total('ms'),
      phases: this.#phases,
    }
  }

  #lap(): void {
    const [now, phase] = [performance.now(), this.#phases.at(-1)]
    if (phase) phase.ms = now - this.#since
    this.#since = now
  }
}
