/** One client's session or request: who it is, whether it is let in, and what the hooks are told of it. */

import type { IncomingMessage } from 'node:http'
import { inspect } from 'node:util'
import { type ErrorCode, HushsetError } from '../errors.js'
import { networkOf } from './addresses.js'
import type { Capacity, Seat } from './capacity.js'
import type { Settings } from './options.js'
import { isAllowedOrigin } from './origins.js'
import type { ServerEvent } from './types.js'

/** What all of a server's visits share. */
export interface House {
  settings: Settings
  capacity: Capacity
  addressOf(request: IncomingMessage): string
  isClosing: boolean
  /** The visits in progress, which a shutdown waits for. */
  guests: Set<Guest>
}

export interface Guest {
  /** Resolves once it is over. */
  ended: Promise<unknown>
  cancel(error: HushsetError): void
  /** For a session: a number that grows whenever bytes pass. */
  traffic?(): number
}

/** Any client can cause the other errors at will, so by default they stay out of the log. */
const OWN_FAULTS: ErrorCode[] = ['INVALID_INPUT', 'CORRUPT_DATA', 'INTERNAL']

type Details = Omit<ServerEvent, 'code' | 'account' | 'address' | 'ms'>

export class Visit {
  account: string | undefined
  readonly #house: House
  readonly #request: IncomingMessage
  readonly #address: string
  readonly #start = performance.now()
  #token: string | undefined

  constructor(house: House, request: IncomingMessage) {
    this.#house = house
    this.#request = request
    this.#address = house.addressOf(request)
  }

  /** The name that its quota and its share of the server are counted under. */
  get client(): string {
    return this.account === undefined ? `address:${networkOf(this.#address)}` : `account:${this.account}`
  }

  checkWelcome(): void {
    if (!isAllowedOrigin(this.#request, this.#house.settings.origins)) {
      throw new HushsetError(
        'UNAUTHORIZED',
        'A page of another origin tried to connect. Add it to origins to allow it.',
      )
    }
    if (this.#house.isClosing) throw new HushsetError('DISCONNECTED', 'The server is closing.')
  }

  /** Moves the seat to the account that `authorize` names, if the server has one. */
  async authorize(token: string | undefined, seat: Seat): Promise<void> {
    const { authorize } = this.#house.settings
    if (!authorize) return
    this.#token = token
    const account: unknown = await authorize(token, this.#request)
    if (typeof account !== 'string' || account === '') {
      throw new HushsetError('UNAUTHORIZED', 'authorize gave no account name, so the client was refused.')
    }
    this.account = account
    seat.assign(this.client)
  }

  tell(details: Details, error: HushsetError | undefined, start = this.#start): void {
    const { onEvent } = this.#house.settings
    const event = {
      ...details,
      code: error?.code,
      account: this.account,
      address: this.#address,
      ms: performance.now() - start,
    }
    const stated = Object.entries(event).filter(([, value]) => value !== undefined)
    void this.#call('onEvent', () => onEvent?.(Object.fromEntries(stated) as unknown as ServerEvent))
  }

  /** `isOwnFault` is for an error whose code does not say so. */
  complain(error: HushsetError, isOwnFault = false): void {
    const { onError } = this.#house.settings
    const isStoreDown = error.code === 'RATE_LIMITED' && error.cause !== undefined
    if (onError) void this.#call('onError', () => onError(error, this.#request))
    else if (!error.remote && (isOwnFault || isStoreDown || OWN_FAULTS.includes(error.code)))
      this.#log('Hushset could not serve a client:', error)
  }

  async #call(name: string, hook: () => unknown): Promise<void> {
    try {
      await hook()
    } catch (failure) {
      this.#log(`Hushset's ${name} threw:`, failure)
    }
  }

  /** An error from `authorize` may quote the token. */
  #log(what: string, error: unknown): void {
    const token = this.#token?.replace(/\p{Surrogate}/gu, '\ufffd')
    const spellings = token ? [token, encodeURIComponent(token), JSON.stringify(token).slice(1, -1)] : []
    const text = inspect(error, { maxStringLength: null })
    console.error(
      what,
      spellings.reduce((rest, spelling) => rest.replaceAll(spelling, '[token]'), text),
    )
  }
}
