/** Desks that are each an instance of the WebAssembly module: in a Worker, or where none can start, on this thread. */

import { instantiate } from '../embedded/fhe/glue.js'
import { encodeFields } from '../engine/fields.js'
import type { Helper } from '../engine/helpers.js'
import { Spares } from '../engine/spares.js'
import type { Desk } from '../engine/types.js'
import { ignore } from '../errors.js'
import { Turn } from '../turns.js'
import { checked } from './desk.js'

/** A desk that was sent more than this has grown its memory, which WebAssembly never gives back. */
const MOST_BYTES_OF_A_SPARE = 4 << 20

interface Clerk {
  perform(job: Uint8Array): Promise<Uint8Array>
  dismiss(): void
}

function inWorker(worker: Helper, module: WebAssembly.Module): Clerk {
  let [fail, isGone]: [(error: Error) => void, boolean] = [ignore, false]
  const dismiss = (): void => {
    isGone = true
    worker.terminate()
    fail(new Error('the Worker stopped'))
  }
  worker.onerror = (event): void => {
    event.preventDefault()
    dismiss()
  }
  worker.postMessage({ helperModule: module })
  return {
    dismiss,
    async perform(job) {
      // A worker thread does not keep Node alive by itself.
      const timer = setInterval(ignore, 1 << 30)
      return await new Promise<Uint8Array>((resolve, reject) => {
        fail = reject
        worker.onmessage = ({ data }: MessageEvent<Uint8Array>): void => resolve(data)
        if (isGone) dismiss()
        else worker.postMessage({ job })
      }).finally(() => clearInterval(timer))
    },
  }
}

function onThisThread(module: WebAssembly.Module): Clerk {
  const instance = instantiate(module)
  return { dismiss: ignore, perform: (job) => new Turn().next().then(() => instance.performJob(job)) }
}

const clear = (clerk: Clerk): Promise<unknown> => clerk.perform(encodeFields({ task: 'clear' }))

export function wasmDesks(module: WebAssembly.Module, startWorker: () => Helper): () => Promise<Desk> {
  // A new instance spends a few tenths of a second on its tables.
  const spares = new Spares<Clerk>(2, (clerk) => clerk.dismiss())
  const hire = async (): Promise<Clerk> => {
    try {
      const clerk = inWorker(startWorker(), module)
      await clear(clerk)
      return clerk
    } catch {
      return onThisThread(module)
    }
  }
  return async () => {
    const clerk = spares.take() ?? (await hire())
    // A job counts until it returns, so one that trapped counts for good.
    let [unfinished, loaded, isOpen] = [0, 0, true]
    return {
      perform: checked(async (job) => {
        if (!isOpen) throw new Error('the desk is closed')
        unfinished++
        loaded += job.length
        const result = await clerk.perform(job)
        unfinished--
        return result
      }),
      close() {
        if (!isOpen) return
        isOpen = false
        if (unfinished > 0 || loaded > MOST_BYTES_OF_A_SPARE) clerk.dismiss()
        else clear(clerk).then(() => spares.keep(clerk), ignore)
      },
    }
  }
}
