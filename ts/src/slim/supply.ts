/** A WebAssembly module that the caller supplies, in place of an inline one. */

import { compile, refuseNative } from '../engine/wasm.js'
import { type HushsetError, ignore, invalid, wrap } from '../errors.js'
import { checkOptions, rule } from '../options.js'
import { hasStamp } from './stamp.js'
import type { Init, InitOptions, WasmSource } from './types.js'

const isUrl = (value: unknown): value is string | URL => typeof value === 'string' || value instanceof URL
const aUrl = rule('a URL', isUrl)
const RULES = { workerUrl: aUrl, fheWorkerUrl: aUrl, fheWasm: rule('', () => true) }

export interface Supplied {
  module: WebAssembly.Module
  /** It throws if there is no script, as it would if a Worker were forbidden. */
  startWorker(): Worker
}

export interface Supply<T> {
  init: Init
  /** What was made of the module, once it is there. */
  take(engine: string | undefined): Promise<T>
}

/** `file` is the export that the module must be. `read` fetches a URL. */
export function supply<T>(
  file: string,
  stamp: string,
  make: (supplied: Supplied, options: InitOptions) => T,
  read: (url: string | URL) => Promise<WasmSource> = (url) => fetch(url),
): Supply<T> {
  const wrongFile = (): HushsetError =>
    invalid(
      `init needs this version's 'hushset/assets/${file}': as a module, bytes or a URL. If you copied the file, copy it again.`,
    )

  async function bytesOf(given: unknown): Promise<BufferSource> {
    let source = given
    try {
      if (isUrl(source)) source = await read(source)
      if (source instanceof Response && !source.ok) throw new Error(`the status was ${source.status}`)
      if (source instanceof Response) source = await source.arrayBuffer()
    } catch (error) {
      throw wrap(error, 'DISCONNECTED', `Could not fetch ${file}. Check its URL, and see this error's cause.`)
    }
    const isBuffer = ArrayBuffer.isView(source) || source instanceof ArrayBuffer
    if (!isBuffer || !WebAssembly.validate(source as BufferSource)) throw wrongFile()
    return source as BufferSource
  }

  async function load(wasm: Parameters<Init>[0], options: InitOptions): Promise<T> {
    checkOptions(options, RULES, 'init')
    const [{ workerUrl }, given] = [options, { ...options }]
    const source = await Promise.resolve(wasm).catch((error) =>
      Promise.reject(wrap(error, 'DISCONNECTED', `Could not load ${file}. See this error's cause.`)),
    )
    const module =
      globalThis.WebAssembly && source instanceof WebAssembly.Module ? source : await compile(() => bytesOf(source))
    if (!hasStamp(module, stamp)) throw wrongFile()
    const startWorker = (): Worker => {
      if (workerUrl === undefined) throw invalid('There is no workerUrl.')
      return new Worker(workerUrl, { name: 'hushset' })
    }
    return make({ module, startWorker }, given)
  }

  let made: Promise<T> | undefined
  return {
    init(wasm, options = {}) {
      made = load(wasm, options)
      const done = made.then(ignore)
      // A caller that does not wait for it hears of a failure from its next call.
      done.catch(ignore)
      return done
    },
    async take(engine) {
      refuseNative(engine)
      if (!made) throw invalid(`Call init first, with 'hushset/assets/${file}'.`)
      return await made
    },
  }
}
