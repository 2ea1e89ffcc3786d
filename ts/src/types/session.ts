/** A session, whose results are typed by its role and by the literal options. */

import type { Input, Item, Reveal, Role } from './basics.js'
import type {
  Amount,
  CardinalityOptions,
  Circuit,
  ComputeOptions,
  EntryFor,
  IntersectOptions,
  MembershipProtocol,
  OperationOptions,
  OprfProtocol,
  PaddedOptions,
  SumOptions,
  SumReveal,
  ThresholdOptions,
} from './options.js'
import type {
  Completed,
  Counted,
  Found,
  Identified,
  Intersection,
  Revealed,
  Shared,
  SumResult,
  ThresholdResult,
  United,
} from './results.js'

export interface Proposal {
  /** The name of the method that the peer has called. It is the peer's word: check it. */
  operation: string
}

/** One party's end of a connection. Operations run one after another; a failed one ends it. */
export interface Session<out R extends Role = Role> {
  readonly role: R
  /** On a server, what `authorize` returned. */
  readonly account: string | undefined

  /** Finds the items that both parties hold. */
  intersect<T extends Item, V extends Reveal = 'receiver'>(
    items: Input<T>,
    options?: IntersectOptions<V>,
  ): Promise<Revealed<R, V, Intersection<T>>>

  /** Finds the items that both hold, and gives the receiver the sender's value for each. */
  lookup<T extends Item, U extends Item = Item, V extends Reveal = 'receiver'>(
    input: Input<R extends 'sender' ? readonly [T, U] : T>,
    options?: R extends 'sender' ? PaddedOptions<V, OprfProtocol> : OperationOptions<V, OprfProtocol>,
  ): Promise<Revealed<R, V, Found<T, U>>>

  /** Counts the items that both hold, and nobody learns which they are. */
  cardinality<V extends Reveal = 'receiver'>(
    items: Input<Item>,
    options?: CardinalityOptions<V>,
  ): Promise<Revealed<R, V, Counted>>

  /** Adds up the sender's values over the items that both hold. */
  sum<
    V extends SumReveal = 'receiver',
    C extends number | undefined = undefined,
    H extends boolean | undefined = false,
    E extends number | undefined = undefined,
  >(
    input: Input<R extends 'sender' ? readonly [Item, C extends number ? readonly Amount[] : Amount] : Item>,
    options?: SumOptions<V, C, H, E>,
  ): Promise<SumResult<R, V, C, [H, E] extends [false | undefined, undefined] ? Counted : Completed>>

  /** Finds whether the parties have at least some number of items in common, and nothing else. */
  threshold<T extends Item, V extends Reveal = 'receiver', I extends boolean = false>(
    items: Input<T>,
    options: ThresholdOptions<V, I>,
  ): Promise<ThresholdResult<R, V, I, T>>

  /** Computes a circuit on both parties' values for the common items, and reveals only its outputs. */
  compute<C extends Circuit, V extends Reveal = 'receiver'>(
    input: Input<EntryFor<C, R>>,
    options: ComputeOptions<V, C>,
  ): Promise<Revealed<R, V, C['~types']['outputs'] & Completed>>

  /** Finds every item that either party holds, and nobody learns which are common. */
  union<T extends Item, V extends Reveal = 'receiver'>(
    items: Input<T>,
    options?: Omit<PaddedOptions<V, MembershipProtocol | 'fhe'>, 'padTo'>,
  ): Promise<Revealed<R, V, United<T>>>

  /** Gives both parties random ids that agree on common items, so that they can line up their tables. */
  privateId(
    items: Input<Item>,
    options?: Omit<OperationOptions<'both', MembershipProtocol | 'vole'>, 'padTo'>,
  ): Promise<Identified>

  /** Splits the intersection into XOR shares, for further computation. */
  shares<V extends Reveal = 'receiver'>(
    items: Input<Item>,
    options?: R extends 'sender' ? PaddedOptions<V, MembershipProtocol> : OperationOptions<V, MembershipProtocol>,
  ): Promise<Shared & Revealed<R, V, Counted>>

  /** Waits until the peer starts an operation, and says which. */
  proposal(): Promise<Proposal>

  /** Cancels any operation in progress, and closes the connection. It never rejects. */
  close(): Promise<void>
}
