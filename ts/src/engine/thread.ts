/** A worker thread of Node's that passes for a browser's Worker. */

import { Worker } from 'node:worker_threads'
import type { Helper } from './helpers.js'

/** Gives a worker thread the three names that a browser's Worker has. */
const PRELUDE = `
  const self = {}, { parentPort } = require('node:worker_threads')
  const postMessage = (message, { transfer }) => parentPort.postMessage(message, transfer)
  parentPort.on('message', (data) => self.onmessage({ data }));
`

export function startThread(source: string): Helper {
  const thread = new Worker(PRELUDE + source, { eval: true, execArgv: [] })
  const helper = {
    onmessage: null as ((event: { data: unknown }) => void) | null,
    onerror: null as ((event: Event) => void) | null,
    postMessage: (message: unknown) => thread.postMessage(message),
    terminate: () => void thread.terminate(),
  }
  thread.on('message', (data) => helper.onmessage?.({ data })).on('error', () => helper.onerror?.(new Event('error')))
  // While it has a job, its owner's timer keeps the process alive.
  thread.unref()
  return helper as Helper
}
