/** Runs operations on packed batches, as a session does on its caller's strings. */

import type { Fields } from '../engine/fields.js'
import type { Batch } from '../engine/types.js'
import type { Connection } from '../session/connection.js'
import { exchange, type Terms } from '../session/operation.js'
import type { AnyOptions } from '../session/operations.js'
import { Turn } from '../turns.js'
import type { Stats } from '../types.js'

export interface Batches {
  items: Iterable<Batch> | AsyncIterable<Batch>
  values?: Iterable<Batch> | undefined
}

/** `more` adds to the party's options. */
export type Runner = (input: Batches, more?: AnyOptions) => Promise<{ report: Fields; stats: Stats }>

export function runnerOn(connection: Connection, terms: Terms): Runner {
  async function load(input: Batches): Promise<void> {
    const turn = new Turn()
    for (const type of ['items', 'values'] as const) {
      for await (const batch of input[type] ?? []) {
        if (connection.error) return
        connection.post({ type, ...batch })
        if (turn.isOver()) await turn.next()
      }
    }
  }
  return (input, more) =>
    exchange(
      connection,
      { ...terms, options: { ...terms.options, ...more } },
      () => load(input),
      async (report) => ({ report }),
    )
}
