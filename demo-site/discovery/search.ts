/** One search of the directory, with a record of every request that it made. */

import type { Normalizer, Progress } from 'hushset'
import { type Discovered, openDirectory } from 'hushset/discovery'
import { service } from './service.js'

export interface Sent {
  method: string
  path: string
  body: Uint8Array | undefined
}

export interface Search extends Discovered<string> {
  requests: Sent[]
  /** With the opening of the directory, which `stats.ms` leaves out. */
  ms: number
}

interface SearchOptions {
  normalize: Normalizer
  signal: AbortSignal
  onProgress(progress: Progress): void
}

export async function search(contacts: string[], { normalize, signal, onProgress }: SearchOptions): Promise<Search> {
  const [requests, start] = [[] as Sent[], performance.now()]
  const recording = async (url: string, init: RequestInit): Promise<Response> => {
    const body = init.body ? new Uint8Array(await new Response(init.body).arrayBuffer()) : undefined
    requests.push({ method: init.method ?? 'GET', path: url.replace(location.origin, ''), body })
    return fetch(url, init)
  }
  const { path, publicKey } = service
  const remote = await openDirectory(path, { normalize, publicKey, signal, fetch: recording })
  try {
    const found = await remote.find(contacts, { onProgress })
    return { ...found, requests, ms: performance.now() - start }
  } finally {
    await remote.close()
  }
}
