/** A session: a queue of operations over one connection. */

import { HushsetError, invalid, wrap } from '../errors.js'
import { claim } from '../input/source.js'
import { checkOptions, OPERATION_RULES } from '../options.js'
import type { Completed, PaddedOptions, Proposal, Role, Session, SessionOptions } from '../types.js'
import type { Connection } from './connection.js'
import { type Call, perform } from './operation.js'

export function createSession<R extends Role>(connection: Connection, role: R, options: SessionOptions): Session<R> {
  return typed(new QueuedSession(connection, role, options.deadlineMs, undefined))
}

/** Gives a server's session to its handler, and closes it afterwards. */
export async function lendSession<R extends Role>(
  connection: Connection,
  options: SessionOptions<R> & { role: R; account: string | undefined },
  borrower: (session: Session<R>) => unknown,
): Promise<void> {
  const session = new QueuedSession(connection, options.role, options.deadlineMs, options.account)
  await borrower(typed(session))
  if (session.abandon()) throw invalid('The handler settled before its operation did. Return or await the operation.')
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
  readonly #unsettled = new Set<Promise<unknown>>()
  /** The error that a caller has already been given. */
  #reported: HushsetError | undefined

  constructor(connection: Connection, role: Role, deadlineMs: number | undefined, account: string | undefined) {
    this.role = role
    this.account = account
    this.#connection = connection
    this.#deadlineMs = deadlineMs
  }

  intersect(input: unknown, options?: PaddedOptions): Promise<Completed> {
    return this.#operate('intersect', input, options)
  }

  lookup(input: unknown, options?: PaddedOptions): Promise<Completed> {
    return this.#operate('lookup', input, options)
  }

  proposal(): Promise<Proposal> {
    return this.#enqueue(async () => ({ operation: (await this.#connection.expect('proposal')).operation }))
  }

  close(): Promise<void> {
    this.#connection.fail(
      this.#unsettled.size > 0
        ? new HushsetError('ABORTED', 'The session was closed during an operation. Await the operation first.')
        : new HushsetError('DISCONNECTED', 'The session is closed. Open a new one.'),
    )
    return this.#connection.closed
  }

  /** Says whether any call is unsettled. Nobody is waiting for those, so they must fail quietly. */
  abandon(): boolean {
    for (const call of this.#unsettled) call.catch(ignore)
    return this.#unsettled.size > 0
  }

  #operate(operation: Call['operation'], given: unknown, stated: PaddedOptions = {}): Promise<Completed> {
    try {
      checkOptions(stated, OPERATION_RULES, operation)
      // A copy, so that changing the object later cannot change what is revealed.
      const names = Object.keys(OPERATION_RULES) as Array<keyof PaddedOptions>
      const options: PaddedOptions = Object.fromEntries(names.map((name) => [name, stated[name]]))
      const call = { operation, role: this.role, input: claim(given), options }
      return this.#enqueue(() => perform(this.#connection, call), this.#connection.abortOn(options.signal))
    } catch (error) {
      // A refusal takes its turn too, so that earlier operations finish and the peer is told.
      return this.#enqueue(() =>
        Promise.reject(wrap(error, 'INVALID_INPUT', "The input could not be opened. See this error's cause.")),
      )
    }
  }

  #enqueue<T>(work: () => Promise<T>, release = ignore): Promise<T> {
    const result = this.#last.then(() => this.#run(work))
    this.#last = result.then(ignore, ignore)
    const call = result.finally(() => {
      this.#unsettled.delete(call)
      release()
    })
    this.#unsettled.add(call)
    return call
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

function ignore(): void {}
