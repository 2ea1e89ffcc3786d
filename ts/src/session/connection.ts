/** Joins a party to a transport, and holds the one error that ends them both. */

import type { Command, Desk, Engine, Party, PartyEvent } from '../engine/types.js'
import { abortError, deadlineError, HushsetError, ignore, wrap } from '../errors.js'
import { DEFAULT_TIMEOUT_MS } from '../options.js'
import { MAX_BACKLOG, type Transport } from '../transport/types.js'
import type { SessionOptions } from '../types.js'

type EventOf<T extends PartyEvent['type']> = Extract<PartyEvent, { type: T }>
/** Events that someone waits for. Each is kept until then, since it may come first. */
type Awaitable = 'opened' | 'proposal' | 'done'

export class Connection {
  readonly engine: Engine
  /** Settles once the party has let go of its memory. */
  readonly released: Promise<void>
  /** Settles once the party and the transport are both released. */
  readonly closed: Promise<void>
  error: HushsetError | undefined
  onProgress: ((event: EventOf<'progress'>) => void) | undefined
  onDemand: ((event: EventOf<'demand'>) => void) | undefined
  readonly #transport: Transport
  readonly #party: Party
  readonly #arrived = new Map<Awaitable, PartyEvent>()
  readonly #onError = new Set<(error: HushsetError) => void>()
  readonly #threads: number | undefined
  /** The current operation's, if it has needed one. */
  #desk: Promise<Desk> | undefined
  #onArrival: (() => void) | undefined
  #endReason: HushsetError | undefined
  #onPartyEnd: () => void = () => {}

  constructor(engine: Engine, transport: Transport, options: SessionOptions) {
    this.engine = engine
    this.#threads = options.threads
    this.#transport = transport
    this.released = new Promise<void>((resolve) => {
      this.#onPartyEnd = resolve
    })
    this.closed = this.released.then(() => transport.close())
    const settings = { timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS, threads: options.threads }
    this.#party = engine.startParty(settings, (event) => this.#handle(event))
    transport.listen({
      onBytes: (bytes, isBorrowed) => this.post({ type: 'feed', bytes, isBorrowed }),
      onEnd: (reason) => {
        this.#endReason ??= reason
        this.post({ type: 'end' })
      },
    })
  }

  post(command: Command): void {
    if (!this.error) this.#party.post(command)
  }

  /** Ends the connection, and tells the peer. The first error stands. */
  fail(error: HushsetError): void {
    if (this.#settle(error)) this.#party.post({ type: 'abort', code: error.code, retryAfterMs: error.retryAfterMs })
  }

  /** Fails when the signal aborts, until the returned function is called or the connection ends. */
  abortOn(signal: AbortSignal | undefined): () => void {
    const abort = (): void => this.fail(abortError(signal))
    const release = (): void => {
      signal?.removeEventListener('abort', abort)
      this.#onError.delete(release)
    }
    if (signal?.aborted) abort()
    else if (signal && !this.error) {
      signal.addEventListener('abort', abort)
      this.#onError.add(release)
    }
    return release
  }

  /** Fails the connection if `work` takes longer than `deadlineMs`. */
  async within<T>(deadlineMs: number | undefined, work: () => Promise<T>, option = 'deadlineMs'): Promise<T> {
    const expire = (): void => this.fail(deadlineError(option, deadlineMs))
    const timer = Number.isFinite(deadlineMs) ? setTimeout(expire, deadlineMs) : undefined
    try {
      return await work()
    } finally {
      clearTimeout(timer)
    }
  }

  /** As `work`, but rejects as soon as the connection fails. */
  guard<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.error) reject(this.error)
      this.#onError.add(reject)
      work.then(resolve, reject).finally(() => this.#onError.delete(reject))
    })
  }

  /** Waits for an event. One that came before a failure still counts. */
  async next<T extends Awaitable>(type: T): Promise<EventOf<T>> {
    while (!this.#arrived.has(type)) {
      if (this.error) throw this.error
      await new Promise<void>((resolve) => {
        this.#onArrival = resolve
      })
    }
    const event = this.#arrived.get(type) as EventOf<T>
    // A proposal stands until its operation is done.
    if (type !== 'proposal') this.#arrived.delete(type)
    return event
  }

  /** As `next`, between operations, with the peer's silence counted against its timeout. */
  async expect<T extends Awaitable>(type: T): Promise<EventOf<T>> {
    this.post({ type: 'expect', isExpecting: true })
    const event = await this.next(type)
    this.post({ type: 'expect', isExpecting: false })
    return event
  }

  #handle(event: PartyEvent): void {
    if (event.type === 'send') {
      this.#transport.write(event.bytes)
      if (this.#transport.backlog() > MAX_BACKLOG) {
        this.fail(new HushsetError('PEER_MISBEHAVED', 'The peer asked for bytes that it does not read.'))
      }
    } else if (event.type === 'failed') {
      const reason = event.code === 'DISCONNECTED' ? this.#endReason : undefined
      this.#settle(reason ?? new HushsetError(event.code, event.message, event))
      this.#onPartyEnd()
    } else if (this.error) {
      // A Worker's events may still be on their way.
    } else if (event.type === 'progress') {
      this.onProgress?.(event)
    } else if (event.type === 'demand') {
      this.onDemand?.(event)
    } else if (event.type === 'errand') {
      this.#desk ??= this.engine.openDesk?.(this.#threads)
      this.#desk
        ?.then((desk) => desk.perform(event.bytes))
        .then(
          (bytes) => this.post({ type: 'result', bytes }),
          (error) =>
            this.fail(wrap(error, 'INTERNAL', "The homomorphic engine did not start. See this error's cause.")),
        )
    } else {
      if (event.type === 'done') {
        this.#arrived.delete('proposal')
        this.#closeDesk()
      }
      this.#arrived.set(event.type, event)
      this.#onArrival?.()
    }
  }

  #closeDesk(): void {
    this.#desk?.then((desk) => desk.close(), ignore)
    this.#desk = undefined
  }

  #settle(error: HushsetError): boolean {
    if (this.error) return false
    this.error = error
    this.#closeDesk()
    for (const notify of this.#onError) notify(error)
    this.#onArrival?.()
    return true
  }
}
