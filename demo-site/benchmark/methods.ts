/** Three ways to intersect two lists. Each gives the common items in the first list's order. */

import { sha256 } from '@noble/hashes/sha2.js'
import { pair } from 'hushset'
import type { MethodName } from './messages.js'

export interface Timed {
  items: string[]
  ms: number
  bytes?: number
}

type Method = (ours: string[], theirs: string[]) => Promise<Timed>

const encoder = new TextEncoder()
const digest = (item: string): string => Reflect.apply(String.fromCharCode, null, sha256(encoder.encode(item)))

function comparing(keyOf: (item: string) => string): Method {
  return async (ours, theirs) => {
    const start = performance.now()
    const keys = new Set(theirs.map(keyOf))
    const items = ours.filter((item) => keys.has(keyOf(item)))
    return { items, ms: performance.now() - start }
  }
}

const hushset: Method = async (ours, theirs) => {
  const [receiver, sender] = await pair()
  try {
    const start = performance.now()
    const [{ items, stats }] = await Promise.all([receiver.intersect(ours), sender.intersect(theirs)])
    return { items, ms: performance.now() - start, bytes: stats.bytesSent + stats.bytesReceived }
  } finally {
    await Promise.all([receiver.close(), sender.close()])
  }
}

export const METHODS: Record<MethodName, Method> = { hushset, hash: comparing(digest), set: comparing((item) => item) }
