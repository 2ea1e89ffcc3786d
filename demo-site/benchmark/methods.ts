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
const [input, output, fresh, hasher] = [new Uint8Array(64), new Uint16Array(16), sha256.create(), sha256.create()]
const outputBytes = new Uint8Array(output.buffer)

/** It reuses its buffers and its hasher. Allocating them would slow this baseline, and flatter Hushset. */
function digest(item: string): string {
  const { written } = encoder.encodeInto(item, input)
  fresh._cloneInto(hasher).update(input.subarray(0, written)).digestInto(outputBytes)
  return Reflect.apply(String.fromCharCode, null, output)
}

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
