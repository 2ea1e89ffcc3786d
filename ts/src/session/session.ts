/** A session: a queue of operations over one connection. */

import { HushsetError, ignore, invalid, wrap } from '../errors.js'
import { claim, release } from '../input/source.js'
import { checkOptions, OPERATION_RULES } from '../options.js'
import type { Completed, Proposal, Role, Session, SessionOptions } from '../types.js'
import type { Connection } from './connection.js'
import { type Call, type Gate, perform } from './operation.js'
import type { AnyOptions } from './operations.js'

export function createSession<R extends Role>(connection: Connection, role: R, options: SessionOptions): Session<R> {
  return typed(new QueuedSession(connection, role, options.deadlineMs))
}

interface Loan {
  account: string | undefined
  /** Makes one for each operation. */
  openGate(): Gate
}

/** Gives a server's session to its handler, and closes it afterwards. */
export async function lendSession<R extends Role>(
  connection: Connection,
  options: SessionOptions<R> & { role: R } & Loan,
  borrower: (session: Session<R>) => unknown,
): Promise<void> {
  const session = new QueuedSession(connection, options.role, options.deadlineMs, options)
  await borrower(typed(session))
  if (session.isBusy()) throw invalid('The handler settled before its operation did. Return or await the operation.')
  await session.close()
}

/** The public type narrows each result by role and options, which one implementation cannot. */
function typed<R extends Role>(session: QueuedSession): Session<R> {
  return session as unknown as Session<R>
}

class QueuedSession {
  readonly role: Role
  readonly account: string | undefined
  readonly #connection: Connection
  readonly #deadlineMs: number | undefined
  #last: Promise<unknown> = Promise.resolve()
  readonly #loan: Loan | undefined
  #unsettled = 0
  /** The error that a caller has already been given. */
  #reported: HushsetError | undefined

  constructor(connection: Connection, role: Role, deadlineMs: number | undefined, loan?: Loan) {
    this.role = role
    this.account = loan?.account
    this.#loan = loan
    this.#connection = connection
    this.#deadlineMs = deadlineMs
  }

  intersect(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('intersect', input, options)
  }

  lookup(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('lookup', input, options)
  }

  cardinality(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('cardinality', input, options)
  }

  sum(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('sum', input, options)
  }

  union(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('union', input, options)
  }

  privateId(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('privateId', input, options)
  }

  shares(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('shares', input, options)
  }

  threshold(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('threshold', input, options)
  }

  compute(input: unknown, options?: AnyOptions): Promise<Completed> {
    return this.#operate('compute', input, options)
  }

  proposal(): Promise<Proposal> {
    return this.#enqueue(async () => ({ operation: (await this.#connection.expect('proposal')).operation }))
  }

  close(): Promise<void> {
    this.#connection.fail(
      this.isBusy()
        ? new HushsetError('ABORTED', 'The session was closed during an operation. Await the operation first.')
        : new HushsetError('DISCONNECTED', 'The session is closed. Open a new one.'),
    )
    return this.#connection.closed
  }

  isBusy(): boolean {
    return this.#unsettled > 0
  }

  #operate(operation: Call['operation'], given: unknown, stated: AnyOptions = {}): Promise<Completed> {
    try {
      checkOptions(stated, OPERATION_RULES, operation)
      // A copy, so that changing the object later cannot change what is revealed.
      const names = Object.keys(OPERATION_RULES) as Array<keyof AnyOptions>
      const options: AnyOptions = Object.fromEntries(names.map((name) => [name, stated[name]]))
      const call = { operation, role: this.role, input: claim(given), options, gate: this.#loan?.openGate() }
      const stopListening = this.#connection.abortOn(options.signal)
      return this.#enqueue(
        () => perform(this.#connection, call),
        (error) => {
          call.gate?.end(operation, error)
          stopListening()
          release(call.input)
        },
      )
    } catch (error) {
      // A refusal takes its turn too, so that earlier operations finish and the peer is told.
      return this.#enqueue(() =>
        Promise.reject(wrap(error, 'INVALID_INPUT', "The input could not be opened. See this error's cause.")),
      )
    }
  }

  #enqueue<T>(work: () => Promise<T>, cleanUp: (error?: HushsetError) => void = ignore): Promise<T> {
    const call = this.#last.then(() => this.#run(work))
    const settle = (error?: HushsetError): void => {
      this.#unsettled--
      cleanUp(error)
    }
    this.#last = call.then(() => settle(), settle)
    this.#unsettled++
    // A client can make any call fail. That must not end a server whose handler has not yet awaited it.
    return this.#loan ? call : call.then()
  }

  async #run<T>(work: () => Promise<T>): Promise<T> {
    const connection = this.#connection
    try {
      if (this.#reported) {
        const message = `The session has ended, with ${this.#reported.code}. Open a new one.`
        throw new HushsetError('DISCONNECTED', message, { cause: this.#reported })
      }
      if (connection.error) throw connection.error
      return await connection.within(this.#deadlineMs, work)
    } catch (thrown) {
      const error = wrap(thrown, 'INTERNAL', "Hushset failed unexpectedly. Please report this error's cause.")
      connection.fail(error)
      this.#reported ??= error
      throw error
    }
  }
}
