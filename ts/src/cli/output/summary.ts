/** The lines that follow a run. */

import { Mark } from '../../session/results.js'
import type { InputFile } from '../input/file.js'
import type { Outcome } from '../outcome.js'
import { byteSize, count, inform, plural } from '../terminal.js'

export function tellRows(
  { name, rows }: InputFile,
  { skipped, duplicates }: { skipped: number; duplicates?: number },
): void {
  const repeated = duplicates === undefined ? '' : `, ${count(duplicates)} repeated`
  inform(`${name}: ${plural(rows, 'row')} read, ${count(skipped)} skipped${repeated}.`)
}

export const elapsed = (ms: number): string => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 0)} s`

function findings({ marks, size, others, universe, reached }: Outcome): string {
  if (others) return `${plural(others.length, 'key')} gained from the peer`
  if (universe) return `${plural(universe.length, 'id')} in the union`
  if (size === undefined) return reached === undefined ? 'Done' : `The threshold was ${reached ? '' : 'not '}reached`
  const rows = marks?.reduce((sum, mark) => sum + Number(mark !== Mark.none), 0)
  return `${plural(size, 'key')} matched${rows === undefined ? '' : `, in ${plural(rows, 'row')}`}`
}

export function tellRun(outcome: Outcome): void {
  const { protocol, ms, bytesSent, bytesReceived } = outcome.stats
  inform(
    `${findings(outcome)}. ${elapsed(ms)} by ${protocol}; ${byteSize(bytesSent)} sent, ${byteSize(bytesReceived)} received.`,
  )
}
