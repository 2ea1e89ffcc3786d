/** A party in a Worker of its own, or on this thread where a Worker cannot start. */

import { localWasmEngine } from './local.js'
import { Spares } from './spares.js'
import type { Command, Engine, Party, PartyEvent } from './types.js'
import type { WorkerMessage, WorkerSetup } from './worker.js'

export function workerEngine(module: WebAssembly.Module, start: () => Worker, spares: Spares<Worker>): Engine {
  return { name: 'wasm', startParty: (settings, emit) => new WorkerParty({ module, settings }, emit, start, spares) }
}

/** Starting a Worker takes as long as a small operation. */
export const spareWorkers = (): Spares<Worker> => new Spares<Worker>(2, (worker) => worker.terminate())

/** The command with copies of any borrowed buffers, so that it can wait or be transferred. */
function owned(command: Command): Command {
  if (command.type === 'feed')
    return command.isBorrowed ? { ...command, bytes: new Uint8Array(command.bytes) } : command
  if (!('lengths' in command)) return command
  return { ...command, bytes: command.bytes.slice(), lengths: command.lengths.slice(), isText: command.isText.slice() }
}

class WorkerParty implements Party {
  readonly #setup: WorkerSetup
  readonly #emit: (event: PartyEvent) => void
  readonly #spares: Spares<Worker>
  /** Commands wait here until we know which thread will run them. */
  #early: Command[] = []
  #target: Party | undefined

  constructor(setup: WorkerSetup, emit: (event: PartyEvent) => void, start: () => Worker, spares: Spares<Worker>) {
    this.#spares = spares
    this.#setup = setup
    this.#emit = emit
    let worker: Worker | undefined
    try {
      worker = spares.take() ?? start()
      this.#listen(worker)
      worker.postMessage(setup)
    } catch {
      this.#onWorkerError(worker)
    }
  }

  post(command: Command): void {
    if (this.#target) this.#target.post(owned(command))
    else this.#early.push(owned(command))
  }

  #listen(worker: Worker): void {
    worker.onerror = (event): void => {
      event.preventDefault()
      this.#onWorkerError(worker)
    }
    worker.onmessage = ({ data }: MessageEvent<WorkerMessage>): void => {
      if (data.type === 'ready') {
        this.#use({ post: (command) => worker.postMessage(command, 'bytes' in command ? [command.bytes.buffer] : []) })
        return
      }
      if (data.type === 'failed') this.#release(worker, data.code !== 'INTERNAL')
      this.#emit(data)
    }
  }

  #release(worker: Worker, isSound: boolean): void {
    this.#target = { post() {} }
    worker.onmessage = worker.onerror = null
    if (isSound) this.#spares.keep(worker)
    else worker.terminate()
  }

  #onWorkerError(worker: Worker | undefined): void {
    worker?.terminate()
    if (this.#target) {
      const message = 'The Worker stopped. It may be out of memory: try a smaller input, in a new session.'
      this.#emit({ type: 'failed', code: 'INTERNAL', message, remote: false })
    } else {
      this.#use(localWasmEngine(this.#setup.module).startParty(this.#setup.settings, this.#emit))
    }
  }

  #use(target: Party): void {
    this.#target = target
    for (const command of this.#early.splice(0)) target.post(command)
  }
}
