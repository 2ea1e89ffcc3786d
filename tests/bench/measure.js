// Runs subjects in turns with a yardstick, so that a slow spell of the machine slows both.

import { setTimeout as sleep } from 'node:timers/promises'

const sum = (values) => values.reduce((total, value) => total + value, 0)
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Runs parties together once. The server, if there is one, comes first. */
async function runTogether(parties, only, options) {
  const runs = []
  for (const party of parties) {
    if (runs.length > 0) await sleep(20)
    runs.push(party.run(options))
  }
  await runs.at(-1)
  for (const party of parties) party.finish?.()
  const results = await Promise.all(runs)
  const counted = only === undefined ? results : [results[only]]
  const [cpuMs, bytes] = ['cpuMs', 'bytes'].map((name) => sum(counted.map((result) => result[name])))
  return { cpuMs, bytes, wallMs: results.at(-1).wallMs, results }
}

/** Medians over `rounds`, after the warm-ups, of all the parties or `only` one. The parties are stopped afterwards. */
export async function measure(parties, method = {}) {
  const { yardstick, by = 'cpuMs', only, rounds = 5, warmUps = 1, runsPerTurn = 1 } = method
  const runs = []
  let [first, unitMs] = [undefined, Number.NaN]
  for (let round = -warmUps; round < rounds; round++) {
    if (yardstick && round >= 0 && round % runsPerTurn === 0) unitMs = (await runTogether([yardstick]))[by]
    const run = await runTogether(parties, only)
    if (round < 0) first ??= run
    else runs.push({ ...run, ratio: run[by] / unitMs, unitMs })
  }
  for (const party of parties) await party.stop()
  const [cpuMs, wallMs, bytes, ratio] = ['cpuMs', 'wallMs', 'bytes', 'ratio'].map((name) =>
    median(runs.map((run) => run[name])),
  )
  const byParty = (name, pick) => parties.map((_, side) => pick(runs.map((run) => run.results[side][name])))
  const most = (values) => Math.max(...values)
  return {
    cpuMs,
    firstCpuMs: first?.cpuMs,
    firstBytes: first?.bytes,
    cpuMsOf: byParty('cpuMs', median),
    unitMs: median(runs.map((run) => run.unitMs)),
    wallMs,
    bytes,
    ratio,
    peakBytes: byParty('peakBytes', most),
    wholeBytes: byParty('wholeBytes', most),
    stallMs: byParty('stallMs', most),
    longTaskMs: byParty('longTaskMs', most),
  }
}

/** The last party's median elapsed time, and the bytes, under each of these options. The parties are stopped afterwards. */
export async function measureInTurns(parties, choices, { rounds, warmUps }) {
  const runs = choices.map(() => [])
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, options] of choices.entries()) runs[index].push(await runTogether(parties, undefined, options))
  }
  for (const party of parties) await party.stop()
  return runs.map((list) => ({ wallMs: median(list.slice(warmUps).map((run) => run.wallMs)), bytes: list[0].bytes }))
}
