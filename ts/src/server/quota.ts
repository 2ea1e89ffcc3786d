/** Counts the items that each client has had evaluated, in memory or in Redis. */

import { once } from 'node:events'
import type { RateLimiterAbstract as Limiter } from 'rate-limiter-flexible'
import { HushsetError, ignore, invalid } from '../errors.js'
import { LONGEST_TIMER_MS } from '../options.js'
import { inScope } from '../scope.js'
import type { Quota, ServeOptions } from './types.js'

const DIRECTORY_DEFAULT: Quota = { items: 20_000, seconds: 86_400 }

/** By default a client has one search for this many items of its quota, and at least a few. */
const [ITEMS_PER_SEARCH, FEWEST_SEARCHES] = [100, 20]

/** A store that takes longer than this is taken to be down. */
const STORE_TIMEOUT_MS = 2000

export interface Ledger {
  /**
   * Rejects with `RATE_LIMITED` unless the items fit in what the client has left, with the `more` that it says will follow.
   * Once they are counted they are never given back.
   */
  charge(client: string, items: number, more?: number): Promise<void>
  /** The same for one homomorphic search, which has a count of its own. */
  chargeSearch(client: string, more: number): Promise<void>
  isHealthy(): Promise<boolean>
  close(): void
}

const UNLIMITED: Ledger = {
  charge: async () => {},
  chargeSearch: async () => {},
  isHealthy: async () => true,
  close: ignore,
}

async function connectRedis(url: string): Promise<{ disconnect(): void }> {
  const { Redis } = await import('ioredis')
  // No command waits for a reconnection or is sent twice.
  const settings = {
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    connectTimeout: STORE_TIMEOUT_MS,
  }
  const client = new Redis(url, { ...settings, retryStrategy: (attempts) => Math.min(100 * attempts, 1000) }).on(
    'error',
    ignore,
  )
  // A server may start during an outage. It refuses clients until the store is back.
  await once(client, 'ready', { signal: AbortSignal.timeout(STORE_TIMEOUT_MS) }).catch(ignore)
  return client
}

export async function openLedger({ quota = DIRECTORY_DEFAULT, store }: ServeOptions): Promise<Ledger> {
  if (!quota) return UNLIMITED
  if (!store && 1000 * quota.seconds > LONGEST_TIMER_MS) throw invalid('A quota of more than 24 days needs a store.')
  const { RateLimiterMemory, RateLimiterRedis, RateLimiterRes } = await import('rate-limiter-flexible')
  const own = typeof store === 'string' ? await connectRedis(store) : undefined
  const [storeClient, name] = [own ?? store, quota.name ?? 'quota']
  const limiterOf = (points: number, keyPrefix: string): Limiter => {
    const rules = { points, duration: quota.seconds, keyPrefix }
    if (!storeClient) return new RateLimiterMemory(rules)
    const useRedisPackage = !('defineCommand' in (storeClient as object))
    return new RateLimiterRedis({ ...rules, storeClient, rejectIfRedisNotReady: true, useRedisPackage })
  }
  const limiters = {
    items: limiterOf(quota.items, `hushset:${name}`),
    searches: limiterOf(
      quota.searches ?? Math.max(FEWEST_SEARCHES, Math.ceil(quota.items / ITEMS_PER_SEARCH)),
      `hushset-searches:${name}`,
    ),
  }

  /** Gives how long to wait, or nothing if they were counted. */
  const spend = async (limiter: Limiter, client: string, count: number, more: number): Promise<number | undefined> => {
    // The limiter counts even what it refuses, so a request that is too large must not reach it.
    const used = await limiter.get(client)
    const isCurrent = used !== null && used.msBeforeNext > 0
    if ((isCurrent ? used.consumedPoints : 0) + count + Math.max(0, more) > limiter.points)
      return isCurrent ? used.msBeforeNext : 1000 * quota.seconds
    try {
      await limiter.consume(client, count)
      return undefined
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal
      // It lost a race. Near the window's end, the refund could land in the next one.
      if (refusal.msBeforeNext > 2 * STORE_TIMEOUT_MS) await limiter.reward(client, count)
      return refusal.msBeforeNext
    }
  }
  const ask = <T>(work: () => Promise<T>): Promise<T> => inScope([], STORE_TIMEOUT_MS, work)

  async function charge(what: keyof typeof limiters, client: string, count: number, more: number): Promise<void> {
    const waitMs = await ask(() => spend(limiters[what], client, count, more)).catch((error: HushsetError) => {
      // Only its words are kept, since a Redis error may carry the command and its password.
      const cause = new Error(error.cause instanceof Error ? error.cause.message : 'It did not answer.')
      throw new HushsetError('RATE_LIMITED', "The quota's store is down, so the client was refused.", {
        cause,
        retryAfterMs: 1000,
      })
    })
    if (waitMs === undefined) return
    throw new HushsetError(
      'RATE_LIMITED',
      `The client's ${count + Math.max(0, more)} ${what} do not fit in what is left of its quota.`,
      {
        retryAfterMs: Math.max(1, waitMs),
      },
    )
  }

  return {
    charge: (client, items, more = 0) => charge('items', client, items, more),
    chargeSearch: (client, more) => charge('searches', client, 1, more),
    isHealthy: () =>
      ask(() => limiters.items.get('health')).then(
        () => true,
        () => false,
      ),
    close: () => own?.disconnect(),
  }
}
