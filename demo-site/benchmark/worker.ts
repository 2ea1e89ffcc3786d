/** Measures one size, off the page's thread. */

import { METHOD_NAMES, type Message, ROUNDS, type Score } from './messages.js'
import { METHODS } from './methods.js'

const WARM_UP_SIZE = 1000

const tell = (message: Message): void => postMessage(message)

/** Joining gives flat strings, as parsed input would be. Otherwise the first method would pay to flatten them. */
function addresses(from: number, size: number): string[] {
  return Array.from({ length: size }, (_, at) => ['user', from + at, '@example.com'].join(''))
}

async function measure(size: number): Promise<Score[]> {
  for (const method of METHOD_NAMES) await METHODS[method](addresses(0, WARM_UP_SIZE), addresses(0, WARM_UP_SIZE))
  const runs: Score[] = []
  for (let round = 1; round <= ROUNDS; round++) {
    for (const method of METHOD_NAMES) {
      tell({ type: 'progress', round, fraction: runs.length / (ROUNDS * METHOD_NAMES.length) })
      // New strings each time, since a Set leaves its hashes in them.
      const [ours, theirs] = [addresses(0, size), addresses(size / 2, size)]
      const { items, ms, bytes } = await METHODS[method](ours, theirs)
      const isRight = items.length === size / 2 && items.every((item, at) => item === theirs[at])
      if (!isRight) throw new Error(`The method “${method}” gave a wrong answer.`)
      runs.push({ method, ms, bytes })
    }
  }
  runs.sort((a, b) => a.ms - b.ms)
  return METHOD_NAMES.map((name) => runs.filter(({ method }) => method === name)[ROUNDS >> 1] as Score)
}

addEventListener('message', ({ data: size }: MessageEvent<number>) => {
  measure(size).then(
    (scores) => tell({ type: 'done', scores }),
    (error: Error) => tell({ type: 'failed', message: error.message }),
  )
})
