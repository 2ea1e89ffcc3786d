/** The benchmark page. */

import { byId } from '../ui/dom.js'
import { count } from '../ui/format.js'
import { runOnSubmit } from '../ui/task.js'
import { chart } from './chart.js'
import { type Message, ROUNDS, type Score } from './messages.js'

type OnProgress = (round: number, fraction: number) => void

/** Each size has a Worker of its own. Ending it cancels at once, and frees the lists. */
function measure(size: number, signal: AbortSignal, onProgress: OnProgress): Promise<Score[]> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
  return new Promise<Score[]>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason))
    worker.onerror = () =>
      reject(new Error('The benchmark could not run. Check that the server is up, or try a smaller size.'))
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if (data.type === 'progress') onProgress(data.round, data.fraction)
      else if (data.type === 'done') resolve(data.scores)
      else reject(new Error(data.message))
    }
    worker.postMessage(size)
  }).finally(() => worker.terminate())
}

runOnSubmit(async (signal, report) => {
  const sizes = new FormData(byId<HTMLFormElement>('form')).getAll('size').map(Number)
  if (sizes.length === 0) throw new Error('Choose at least one size.')
  byId('charts').replaceChildren()
  for (const [at, size] of sizes.entries()) {
    const scores = await measure(size, signal, (round, fraction) =>
      report(`${count(size)} items, round ${round} of ${ROUNDS}…`, (at + fraction) / sizes.length),
    )
    byId('charts').append(chart(size, scores))
  }
  return 'Finished. Shorter bars are faster.'
})
