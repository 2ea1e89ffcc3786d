/** One party of an operation, from its file to what it learns. */

import { randomBytes } from 'node:crypto'
import { invalid, wrap } from '../errors.js'
import type { AnyOptions, OperationName } from '../session/operations.js'
import { createSession } from '../session/session.js'
import type { IntersectOptions, Item, Role, Session, Stats } from '../types.js'
import { bucketsNeeded, canSplit, intersectInBuckets, MAX_BUCKETED_ROWS } from './buckets.js'
import { type Flags, pick } from './flags.js'
import { decimalText, readClamp } from './input/amounts.js'
import { Entries } from './input/entries.js'
import type { InputFile } from './input/file.js'
import { namedOnly } from './input/keys.js'
import type { Link, Meet } from './link/meet.js'
import type { Note } from './link/note.js'
import { byPosition, marksOf, type Outcome } from './outcome.js'
import { showProgress } from './terminal.js'

export type Operation = Exclude<OperationName, 'compute'>

/** The most rows of an operation that holds them all in memory. */
const MAX_ROWS = 1 << 24

/** Every field that some operation gives. */
type Result = Pick<Outcome, 'size' | 'reached' | 'ids' | 'universe' | 'shares'> & {
  stats: Stats
  items?: Item[]
  indices?: number[]
  values?: Item[]
  sum?: bigint | bigint[]
}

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
    const session = createSession(connection, this.#role, {})
    try {
      return await connection.within(this.#flags.deadlineMs, () => this.#operate(session, link))
    } catch (error) {
      connection.fail(wrap(error, 'INTERNAL', 'The command failed.'))
      throw await this.file.inLines(error)
    } finally {
      await session.close()
    }
  }

  async #operate(session: Session, { connection, peerNote }: Link): Promise<Outcome> {
    const [flags, entries, { note }] = [this.#flags, this.#entries, this]
    const options = { ...plainOptions(flags), normalize: namedOnly(this.file.normalizerName), onProgress: showProgress }
    const buckets = note.buckets && peerNote?.buckets ? Math.max(note.buckets, peerNote.buckets) : 1
    if (buckets > 1) {
      const nonces = [note.nonce, peerNote?.nonce]
      const salt = Buffer.from((this.#role === 'receiver' ? nonces : nonces.reverse()).join(''), 'hex')
      const checkAlive = (): void => {
        if (connection.error) throw connection.error
      }
      return await intersectInBuckets(session, entries, options as IntersectOptions, {
        buckets,
        nonces: salt,
        flags,
        checkAlive,
      })
    }
    if (this.file.rows > MAX_ROWS)
      throw invalid(
        `${this.file.name} needs buckets, which need the hushset command on both sides, with the default --protocol and --security.`,
      )

    const names = note.values ?? peerNote?.values
    const perform = (input: Iterable<unknown>, more?: AnyOptions): Promise<Result> =>
      (session[this.#operation] as (input: unknown, options: unknown) => Promise<Result>).call(session, input, {
        ...options,
        ...more,
      })
    if (this.#operation === 'sum') return await this.#sum(perform, peerNote?.scale, names)
    const keys = entries.keys()
    const { items, indices, values, ...outcome } = await perform(note.values ? entries.texts() : keys)
    // Short of the threshold, a party that would have had rows prints the header alone.
    const wantsRows = flags.thenIntersect && !flags.json && (this.#role === 'receiver' || flags.reveal === 'both')
    if (!items) return wantsRows ? { ...outcome, marks: new Uint8Array() } : outcome
    if (!indices) return { ...outcome, ...this.#united(keys, items, outcome.stats) }
    const found = values &&
      !note.values && {
        field: 'values' as const,
        names: names ?? ['value'],
        at: byPosition(keys, items, indices, values),
      }
    return { ...outcome, marks: marksOf(keys, items, indices), ...(found && { found }) }
  }

  #united(keys: string[], items: Item[], { skipped, duplicates }: Stats): Pick<Outcome, 'marks' | 'others'> {
    const others = items.splice(keys.length - skipped - duplicates)
    return { marks: marksOf(keys, items, keys.keys()), others }
  }

  async #sum(
    perform: (input: Iterable<unknown>, more: AnyOptions) => Promise<Result>,
    peerScale: number | undefined,
    names: string[] | undefined,
  ): Promise<Outcome> {
    const [flags, entries] = [this.#flags, this.#entries]
    const scale = this.#statedScale ?? peerScale ?? entries.places
    const count = flags.columns ?? names?.length ?? 1
    const columns = count > 1 ? count : undefined
    function* pairs(): Generator<[string, bigint | bigint[]]> {
      for (const [key, amounts] of entries.amounts(scale)) yield [key, columns ? amounts : (amounts[0] as bigint)]
    }
    const clamp = flags.clamp === undefined ? undefined : readClamp(flags.clamp).at(scale)
    const { sum, ...outcome } = await perform(this.#role === 'sender' ? pairs() : entries.keys(), {
      scale,
      columns,
      clamp,
    })
    if (sum === undefined) return outcome
    const amounts = [sum].flat().map((amount) => decimalText(amount, scale))
    return {
      ...outcome,
      sums: { amounts, names: columns ? amounts.map((_, index) => names?.[index] ?? `sum ${index + 1}`) : undefined },
    }
  }
}
