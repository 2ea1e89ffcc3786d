/** The server's plain HTTP routes: its health, and a directory's manifest, files and queries. */

import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Secrets } from '../directory/local.js'
import { MANIFEST_TYPE, nameIn } from '../directory/manifest.js'
import type { Workshop } from '../directory/workshop.js'
import { deadlineError, HushsetError, wrap } from '../errors.js'
import { inScope, type Scope } from '../scope.js'
import type { Seat } from './capacity.js'
import type { Catalogue } from './catalogue.js'
import { type Answer, json, PREFLIGHT, refusal, send, takeToken, whenOver } from './http.js'
import type { Respond } from './mount.js'
import { answerQuery, countPoints } from './query.js'
import type { Ledger } from './quota.js'
import { answerSearch } from './search.js'
import { type House, Visit } from './visit.js'

/** How long a browser may keep a file, and a CDN too. Its name changes with its content. */
const IMMUTABLE = { 'cache-control': 'public, max-age=31536000, immutable' }

interface Exchange {
  request: IncomingMessage
  route: string
  visit: Visit
  token: string | undefined
  details: { type: 'manifest' | 'file' | 'query' | 'search'; items?: number }
}

const TYPES: Partial<Record<string, Exchange['details']['type']>> = {
  directory: 'manifest',
  'directory/evaluate': 'query',
  'directory/search': 'search',
}

export class Routes {
  readonly #house: House
  readonly #catalogue: Catalogue
  readonly #ledger: Ledger
  readonly #workshop: Workshop

  constructor(house: House, catalogue: Catalogue, ledger: Ledger, workshop: Workshop) {
    this.#house = house
    this.#catalogue = catalogue
    this.#ledger = ledger
    this.#workshop = workshop
  }

  /** It never rejects: one client's failure must not reach the process. */
  readonly respond: Respond = async (request, response, route) => {
    const { settings, guests } = this.#house
    const guest = { ended: whenOver(response), cancel: () => request.socket.destroy() }
    guests.add(guest)
    void guest.ended.then(() => guests.delete(guest))
    const answer = await this.#answer(request, response, route, guest.ended)
    // A client that stops reading must not hold its connection for good.
    if (Number.isFinite(settings.timeoutMs)) response.setTimeout(settings.timeoutMs, guest.cancel)
    if (this.#house.isClosing) response.setHeader('connection', 'close')
    send(response, answer, settings.origins)
  }

  async #answer(
    request: IncomingMessage,
    response: ServerResponse,
    route: string,
    over: Promise<void>,
  ): Promise<Answer> {
    const type = TYPES[route] ?? 'file'
    const methods = type === 'query' || type === 'search' ? ['POST'] : ['GET', 'HEAD']
    if (request.method === 'OPTIONS') return PREFLIGHT
    if (!methods.includes(request.method ?? ''))
      return { status: 405, body: '', headers: { allow: methods.join(', ') } }
    if (this.#house.isClosing) return json(503, { status: 'closing' })
    if (route === 'health')
      return (await this.#ledger.isHealthy()) ? json(200, { status: 'ok' }) : json(503, { status: 'store is down' })

    const exchange: Exchange = {
      request,
      route,
      visit: new Visit(this.#house, request),
      token: takeToken(request),
      details: { type },
    }
    const { visit, details } = exchange
    try {
      const answer = await inScope([], this.#house.settings.deadlineMs, (scope) => {
        void over.then(() => scope.fail(new HushsetError('DISCONNECTED', 'The client left before it was answered.')))
        return this.#serve(exchange, scope)
      })
      visit.tell({ ...details, bytes: Buffer.byteLength(answer.body ?? '') }, undefined)
      return answer
    } catch (thrown) {
      const error = thrown as HushsetError
      visit.complain(error)
      visit.tell(details, error)
      // The rest of a body that is too long or too slow is not waited for.
      if (error.code === 'TIMEOUT' || error.code === 'LIMIT_EXCEEDED') response.setHeader('connection', 'close')
      return refusal(error)
    }
  }

  async #serve({ request, route, visit, token, details }: Exchange, scope: Scope): Promise<Answer> {
    // Only a client that was given the manifest knows a file's name. A CDN can then serve it unasked.
    if (details.type === 'file') return { body: this.#catalogue.file(nameIn(route)), headers: IMMUTABLE }
    visit.checkWelcome()
    const seat = this.#house.capacity.enter(visit.client)
    scope.signal.addEventListener('abort', seat.leave)
    await this.#authorize(visit, token, seat, scope)
    const query = new URLSearchParams(request.url?.split('?')[1])
    const choose = (): Secrets => this.#catalogue.choose(query.get('publicKey')?.split(','))
    const { key, edition } = choose()
    if (details.type === 'manifest')
      return { body: await this.#catalogue.announce(edition), headers: { 'content-type': MANIFEST_TYPE } }

    const upload = { request, seat, scope, handshakeMs: this.#house.settings.handshakeMs }
    const more = Number(query.get('more')) || 0
    if (details.type === 'search')
      return { body: await answerSearch(upload, query, choose, () => this.#ledger.chargeSearch(visit.client, more)) }
    const count = countPoints(request)
    details.items = count
    return {
      body: await answerQuery(upload, count, key, this.#workshop, () => this.#ledger.charge(visit.client, count, more)),
    }
  }

  async #authorize(visit: Visit, token: string | undefined, seat: Seat, scope: Scope): Promise<void> {
    const { handshakeMs } = this.#house.settings
    const stop = scope.failAfter(handshakeMs, deadlineError('handshakeMs', handshakeMs))
    await visit
      .authorize(token, seat)
      .catch((error) =>
        Promise.reject(wrap(error, 'INTERNAL', "The server's authorize threw. See this error's cause.")),
      )
    stop()
    scope.check()
  }
}
