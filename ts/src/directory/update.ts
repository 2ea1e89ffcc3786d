/** Takes a directory from one state to the next. A build is an update of an empty one. */

import { invalid, tellProgress } from '../errors.js'
import { knownLength, type Source } from '../input/source.js'
import { inScope } from '../scope.js'
import type { Normalizer } from '../types.js'
import { revise } from './edition.js'
import { Evaluator } from './evaluator.js'
import type { Saved } from './file.js'
import { checkFheLabel, SEAL_BYTES } from './limits.js'
import { Staging } from './staging.js'
import type { BuildStats, Update } from './types.js'
import type { Workshop } from './workshop.js'

/** The fractions of the work at which evaluating and merging end. Polynomials take any rest. */
const MILESTONES = { download: [0.95, 1], fhe: [0.8, 0.82] } as const

export interface Tools {
  key: Uint8Array
  publicKey: string
  normalize: Normalizer | undefined
  workshop: Workshop
  threads: number | undefined
}

export interface State {
  saved: Saved
  /** Present if the mode is `fhe`. */
  evaluator?: Evaluator | undefined
  stats?: BuildStats
}

export async function evaluatorFor(
  { edition, contactsPerQuery }: Saved,
  { workshop, threads }: Tools,
  advance: (share: number) => void,
  earlier?: Evaluator,
): Promise<Evaluator | undefined> {
  if (contactsPerQuery === undefined) return undefined
  return await Evaluator.build(edition, { contactsPerQuery, engine: workshop.engine, threads, advance, earlier })
}

/** `sources` are what to add, and what to remove. The earlier state stays as it was. */
export function updated(
  earlier: State,
  tools: Tools,
  sources: [Source, Source],
  { onProgress, compact, signal }: Update,
): Promise<State & { stats: BuildStats }> {
  return inScope([signal], undefined, async (scope) => {
    const [start, old] = [performance.now(), earlier.saved.edition]
    const total = sources.reduce((sum, source) => sum + (knownLength(source) ?? Infinity), 0)
    const [evaluated, merged] = MILESTONES[old.mode]
    let entries = 0
    const tell = (phase: string, fraction: number): void => {
      tellProgress(onProgress, { phase, fraction, entries }, scope.fail)
      scope.check()
    }
    const advance = (more: number): void => {
      entries += more
      tell('evaluate', evaluated * Math.min(1, entries / (total || 1)))
    }
    advance(0)
    const [added, removed] = [new Staging(), new Staging()]
    await added.read(sources[0], true, { ...tools, scope, advance })
    await removed.read(sources[1], false, { ...tools, scope, advance })
    const width = widthFor(earlier.saved, added)
    if (old.mode === 'fhe') checkFheLabel(width - SEAL_BYTES)
    // An empty directory starts afresh, and so may take entries of either form.
    const isFresh = old.size === 0 && (added.count > 0 || old.shards.length === 0)
    const { edition, duplicates } = await revise(isFresh ? { ...old, shards: [], changes: [] } : old, {
      added,
      removed,
      width,
      mustFold: isFresh || compact === true || old.mode === 'fhe',
      workshop: tools.workshop,
      advance: (share) => tell('merge', merged - (merged - evaluated) * (1 - share)),
    })
    const saved = { ...earlier.saved, edition }
    const prepare = (share: number): void => tell('polynomials', 1 - (1 - merged) * (1 - share))
    const evaluator = await evaluatorFor(saved, tools, prepare, earlier.evaluator)
    return {
      saved,
      evaluator,
      stats: { skipped: added.skipped + removed.skipped, duplicates, ms: performance.now() - start },
    }
  })
}

function widthFor(
  { edition: { shards, changes, size }, padLengthTo: padded }: Saved,
  { count, longest }: Staging,
): number {
  const current = Math.max(0, ...[...shards, ...changes].map((table) => table.width))
  if (count === 0 && shards.length > 0) return current
  const mustHaveLabels = padded !== undefined || (size > 0 ? current > 0 : undefined)
  if (count > 0 && mustHaveLabels !== undefined && mustHaveLabels !== (longest !== undefined)) {
    throw invalid(
      mustHaveLabels
        ? 'This directory has labels, so its entries are [item, label] pairs.'
        : 'This directory has no labels, so its entries are items.',
    )
  }
  if (padded !== undefined && (longest ?? 0) > padded) {
    throw invalid(
      `padLengthTo is ${padded}, but the longest label is ${longest} bytes. Shorten it, or build with a larger padLengthTo.`,
    )
  }
  const length = padded ?? longest
  return length === undefined ? 0 : Math.max(current, length + SEAL_BYTES)
}
