// The command, from file to file, in two processes over a WebSocket. Starting Node is counted.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createReadStream, mkdtempSync, rmSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { measure } from '../measure.js'
import { detail, heading, megabytes, row } from '../report.js'
import { B, MILLION } from '../setups.js'
import { addresses, checkSize } from '../workload.js'

const MAIN = fileURLToPath(new URL('../../../dist/cli/main.js', import.meta.url))
const TELL_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`

function* table(first, size, quote) {
  yield 'id,email,name\n'
  for (let start = 0; start < size; start += 4096) {
    const line = (email, at) =>
      `${start + at},${quote}${email}${quote},${quote}Customer ${at}${quote}${quote && '\r'}\n`
    yield addresses(first + start, Math.min(4096, size - start))
      .map(line)
      .join('')
  }
}

function launch(cwd, line) {
  const args = ['--import', TELL_USAGE, MAIN, ...`intersect --key email ${line}`.split(' ')]
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'inherit', 'pipe'] })
  let said = ''
  const url = new Promise((resolve) =>
    child.stderr.on('data', (text) => {
      said += text
      if (/Listening at \S+\n/.test(said)) resolve(said.match(/ws:\S+/)[0])
    }),
  )
  const usage = once(child, 'close').then(([status]) => {
    if (status !== 0) throw new Error(said)
    return JSON.parse(said.trim().split('\n').at(-1))
  })
  return { url: Promise.race([url, usage]), usage }
}

/** Both parties as one subject. Its peak is the larger party's. */
async function commands(size, flags, quote = '') {
  const folder = mkdtempSync(join(tmpdir(), 'hushset-bench-'))
  await writeFile(join(folder, 'mine.csv'), table(0, size, quote))
  await writeFile(join(folder, 'theirs.csv'), table(size / 2, size, quote))
  async function run() {
    const start = performance.now()
    const listener = launch(folder, `theirs.csv --listen 0 ${flags}`)
    const other = launch(folder, `mine.csv --connect ${await listener.url} --out out.csv ${flags}`)
    const usages = await Promise.all([listener.usage, other.usage])
    const wallMs = performance.now() - start
    let rows = -1
    for await (const text of createReadStream(join(folder, 'out.csv'), 'latin1')) rows += text.split('\n').length - 1
    checkSize(rows, { size })
    const cpuMs = usages.reduce((sum, usage) => sum + usage.userCPUTime + usage.systemCPUTime, 0) / 1000
    return { cpuMs, wallMs, bytes: 0, peakBytes: 1024 * Math.max(...usages.map((usage) => usage.maxRSS)) }
  }
  return [{ run, stop: () => rmSync(folder, { recursive: true }) }]
}

export async function command() {
  heading('The command, 2^20 rows of three columns a side, file to file')
  for (const [work, flags, quote, target] of [
    ['native', '--normalize text', '', { atMost: 2 }],
    ['native; quoted cells, CRLF, `--normalize email`', '--normalize email', '"', { atMost: 2 }],
    ['wasm', '--engine wasm', '', {}],
  ]) {
    const result = await measure(await commands(MILLION, flags, quote), { yardstick: B, rounds: 3 })
    row(work, result.ratio, ' B', target, detail(result))
  }
}

export async function buckets() {
  heading('The command in buckets, 20 million rows a side, natively, one run')
  const result = await measure(await commands(20e6, '--normalize text'), { yardstick: B, rounds: 1, warmUps: 0 })
  row('Time', result.ratio, ' B', {}, detail(result))
  row("The larger party's whole resident memory", megabytes(result.peakBytes[0]), ' MB', { atMost: 1000 })
}
