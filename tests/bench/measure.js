// Runs subjects in turns with a yardstick, so that a slow spell of the machine slows both.

import { setTimeout as sleep } from 'node:timers/promises'

const sum = (values) => values.reduce((total, value) => total + value, 0)
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Runs parties together once. The server, if there is one, comes first. */
async function runTogether(parties) {
  const runs = []
  for (const party of parties) {
    if (runs.length > 0) await sleep(20)
    runs.push(party.run())
  }
  const results = await Promise.all(runs)
  const [cpuMs, bytes] = ['cpuMs', 'bytes'].map((name) => sum(results.map((result) => result[name])))
  return { cpuMs, bytes, wallMs: results.at(-1).wallMs, results }
}

/** Medians over `rounds`, after the warm-ups. The parties are stopped afterwards. */
export async function measure(parties, { yardstick, by = 'cpuMs', rounds = 5, warmUps = 1 } = {}) {
  const runs = []
  let firstCpuMs
  for (let round = -warmUps; round < rounds; round++) {
    const unitMs = yardstick && round >= 0 ? (await runTogether([yardstick]))[by] : Number.NaN
    const run = await runTogether(parties)
    if (round < 0) firstCpuMs ??= run.cpuMs
    else runs.push({ ...run, ratio: run[by] / unitMs })
  }
  for (const party of parties) await party.stop()
  const [cpuMs, wallMs, bytes, ratio] = ['cpuMs', 'wallMs', 'bytes', 'ratio'].map((name) =>
    median(runs.map((run) => run[name])),
  )
  const byParty = (name, pick) => parties.map((_, side) => pick(runs.map((run) => run.results[side][name])))
  const most = (values) => Math.max(...values)
  return {
    cpuMs,
    firstCpuMs,
    wallMs,
    bytes,
    ratio,
    peakBytes: byParty('peakBytes', most),
    stallMs: byParty('stallMs', most),
    longTaskMs: byParty('longTaskMs', most),
  }
}
