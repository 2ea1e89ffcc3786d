/** One party of an operation, from its file to what it learns. */

import { randomBytes } from 'node:crypto'
import { HushsetError, invalid, wrap } from '../errors.js'
import type { AnyOptions, OperationName } from '../session/operations.js'
import { readIds, readSize, readSums, unpack } from '../session/results.js'
import type { Role } from '../types.js'
import { bucketsNeeded, canSplit, intersectInBuckets, MAX_BUCKETED_ROWS } from './buckets.js'
import { type Flags, pick } from './flags.js'
import { decimalText, readClamp } from './input/amounts.js'
import { Entries } from './input/entries.js'
import type { InputFile } from './input/file.js'
import { namedOnly } from './input/keys.js'
import type { Link, Meet } from './link/meet.js'
import type { Note } from './link/note.js'
import { byPosition, type Outcome } from './outcome.js'
import { type Runner, runnerOn } from './runner.js'
import { showProgress } from './terminal.js'

export type Operation = Exclude<OperationName, 'compute'>

/** The most rows of an operation that holds them all in memory. */
const MAX_ROWS = 1 << 24

/** The options that go to the library as they are. */
export function plainOptions(flags: Flags): AnyOptions {
  return pick(flags, [
    'reveal',
    'protocol',
    'security',
    'link',
    'padTo',
    'padLengthTo',
    'maxPeerSize',
    'minPeerSize',
    'atLeast',
    'thenIntersect',
    'hideSize',
    'epsilon',
  ])
}

export class Party {
  readonly file: InputFile
  readonly note: Note
  readonly #operation: Operation
  readonly #role: Role
  readonly #flags: Flags
  readonly #entries: Entries
  /** Under differential privacy it comes from the clamp, since it must not depend on the amounts. */
  readonly #statedScale: number | undefined

  private constructor(operation: Operation, role: Role, entries: Entries, flags: Flags) {
    const { file } = entries
    const hasValues = file.valuePlaces.length > 0
    this.file = file
    this.#operation = operation
    this.#role = role
    this.#flags = flags
    this.#entries = entries
    this.#statedScale = flags.scale ?? (flags.clamp === undefined ? undefined : readClamp(flags.clamp).places)
    this.note = {
      operation,
      nonce: randomBytes(16).toString('hex'),
      buckets: operation === 'intersect' && canSplit(flags) ? bucketsNeeded(entries, flags) : undefined,
      scale: this.#statedScale ?? (operation === 'sum' && hasValues ? entries.places : undefined),
      values: hasValues ? file.namesAt(file.valuePlaces) : undefined,
    }
  }

  static async load(operation: Operation, role: Role, file: InputFile, flags: Flags): Promise<Party> {
    const most = operation === 'intersect' && canSplit(flags) ? MAX_BUCKETED_ROWS : MAX_ROWS
    return new Party(operation, role, await Entries.load(file, flags, operation === 'sum', most), flags)
  }

  /** Whether it needs buckets. */
  get isLarge(): boolean {
    return (this.note.buckets ?? 1) > 1
  }

  async run(meet: Meet): Promise<Outcome> {
    const link = await meet(this.note)
    const { connection } = link
    try {
      return await connection.within(this.#flags.deadlineMs, () => this.#operate(link))
    } catch (error) {
      connection.fail(wrap(error, 'INTERNAL', 'The command failed.'))
      throw await this.file.inLines(error)
    } finally {
      connection.fail(new HushsetError('DISCONNECTED', 'The run is over.'))
      await connection.closed
    }
  }

  async #operate({ connection, peerNote }: Link): Promise<Outcome> {
    const [operation, role, flags, { note }] = [this.#operation, this.#role, this.#flags, this]
    const options = { ...plainOptions(flags), normalize: namedOnly(this.file.normalizerName), onProgress: showProgress }
    const run = runnerOn(connection, { operation, role, options })
    const buckets = note.buckets && peerNote?.buckets ? Math.max(note.buckets, peerNote.buckets) : 1
    if (buckets > 1) {
      const nonces = role === 'receiver' ? [note.nonce, peerNote?.nonce] : [peerNote?.nonce, note.nonce]
      return await intersectInBuckets(run, this.#entries, {
        buckets,
        nonces: Buffer.from(nonces.join(''), 'hex'),
        flags,
      })
    }
    if (this.file.rows > MAX_ROWS) {
      throw invalid(
        `${this.file.name} needs buckets, which need the hushset command on both sides, with the default --protocol and --security.`,
      )
    }
    const names = note.values ?? peerNote?.values
    return await (operation === 'sum' ? this.#sum(run, peerNote?.scale, names) : this.#match(run, names))
  }

  async #match(run: Runner, names = ['value']): Promise<Outcome> {
    const [operation, flags, { keys, values }] = [this.#operation, this.#flags, this.#entries]
    const { report, stats } = await run({ items: keys.batches(), values: values.batches() })
    const outcome: Outcome = { stats, ...readSize(report) }
    if (operation === 'privateId') return { ...outcome, ...(await readIds(report)) }
    if (operation === 'shares') return { ...outcome, shares: (await unpack(report)) as Uint8Array[] }
    if (report.has('reached')) outcome.reached = report.text('reached') === 'true'
    // Short of the threshold, a party that would have had rows prints the header alone.
    const wantsRows = flags.thenIntersect && !flags.json && (this.#role === 'receiver' || flags.reveal === 'both')
    if (!report.has('marks') && !wantsRows) return outcome
    const marks = report.bytes('marks')
    if (operation === 'union') return { stats, marks, others: await unpack(report) }
    if (!report.has('lengths')) return { ...outcome, marks }
    return {
      ...outcome,
      marks,
      found: { field: 'values', names, at: byPosition(keys.texts(), marks, await unpack(report)) },
    }
  }

  async #sum(run: Runner, peerScale: number | undefined, names: string[] | undefined): Promise<Outcome> {
    const [flags, entries] = [this.#flags, this.#entries]
    const scale = this.#statedScale ?? peerScale ?? entries.places
    const count = flags.columns ?? names?.length ?? 1
    const columns = count > 1 ? count : undefined
    const clamp = flags.clamp === undefined ? undefined : readClamp(flags.clamp).at(scale)
    const { report, stats } = await run(
      { items: entries.keys.batches(), values: entries.amounts(scale) },
      { scale, columns, clamp },
    )
    const amounts = (readSums(report, true).sum as bigint[] | undefined)?.map((amount) => decimalText(amount, scale))
    const sums = amounts && {
      amounts,
      names: columns ? amounts.map((_, index) => names?.[index] ?? `sum ${index + 1}`) : undefined,
    }
    return { stats, ...readSize(report), sums }
  }
}
