// Circuit PSI.

import { measure } from '../measure.js'
import { detail, heading, megabytes, row } from '../report.js'
import { B, inMemory, MILLION, overSocket, reportEverywhere } from '../setups.js'

const counting = (options, size = 2 ** 16) => ({
  size,
  operation: 'cardinality',
  options: { protocol: 'circuit', ...options },
})

export async function circuit() {
  heading('`cardinality` by `circuit`, 2^16 items a side')
  await reportEverywhere(counting({}), { wasm: 1.2, native: 0.4, megabytes: 32 }, { rounds: 3 })
  heading("The same with `link: 'slow'`")
  await reportEverywhere(counting({ link: 'slow' }), { wasm: 1.6, native: 0.7, megabytes: 12 }, { rounds: 3 })

  heading('Other circuit work, natively')
  const once = { yardstick: B, rounds: 1, warmUps: 0 }
  for (const protocol of ['psty19', 'psty19-stash', 'psty19-dual']) {
    const result = await measure(await inMemory('native', counting({ protocol })), once)
    row(
      `\`${protocol}\`, 2^16`,
      result.ratio,
      ' B',
      {},
      detail(result) + (protocol === 'psty19' ? '; its paper: 8,500 ms elapsed, 149 MB' : ''),
    )
  }
  const large = await measure(await overSocket('native', counting({}, MILLION)), once)
  row('`circuit`, 2^20, over a WebSocket', large.ratio, ' B', {}, detail(large))
  row('Its peak memory of a party', megabytes(Math.max(...large.peakBytes)), ' MB', { atMost: 1000 })
  row('Its longest stall', Math.max(...large.stallMs), ' ms', { atMost: 50 })
}
