/** Times an operation's phases, since the core has no clock, and builds its statistics. */

import type { Fields } from '../engine/fields.js'
import type { EngineName, PhaseStats, Stats } from '../types.js'

export class Timeline {
  readonly #start = performance.now()
  readonly #ms = new Map<string, number>()
  #phase = 'input'
  #since = this.#start

  enter(phase: string): void {
    const now = performance.now()
    this.#ms.set(this.#phase, (this.#ms.get(this.#phase) ?? 0) + now - this.#since)
    this.#phase = phase
    this.#since = now
  }

  finish(report: Fields, engine: EngineName): Stats {
    this.enter('')
    const phases = ['input 0 0', ...report.text('phases').split(',')].map((entry): PhaseStats => {
      const [name = '', sent, received] = entry.split(' ')
      return { name, ms: this.#ms.get(name) ?? 0, bytesSent: Number(sent), bytesReceived: Number(received) }
    })
    return {
      protocol: report.text('protocol'),
      engine,
      suite: report.text('suite') as Stats['suite'],
      peerSize: report.number('peerSize'),
      bytesSent: phases.reduce((sum, phase) => sum + phase.bytesSent, 0),
      bytesReceived: phases.reduce((sum, phase) => sum + phase.bytesReceived, 0),
      ms: this.#since - this.#start,
      skipped: report.number('skipped'),
      duplicates: report.number('duplicates'),
      phases,
    }
  }
}
