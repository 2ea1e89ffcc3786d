// Contact discovery.

import { measure } from '../measure.js'
import { detail, heading, megabytes, row } from '../report.js'
import { B, PLACES, placed } from '../setups.js'
import { inNode } from '../subjects.js'

export async function download() {
  heading('`find` by `download`, 1,000 contacts in 10^6 entries, the client alone')
  const spec = { size: 1000, peerSize: 1e6 }
  const server = await inNode({ ...spec, kind: 'directory' })
  for (const place of PLACES) {
    const parties = [{ ...server, stop() {} }, await placed(place, { ...spec, kind: 'finder', url: server.url })]
    const result = await measure(parties, { yardstick: B, only: 1, rounds: 7 })
    row(`${place}, cached`, result.ratio, ' B', place === 'native' ? {} : { atMost: 0.15 }, detail(result))
    if (place !== 'Chromium') continue
    row('Traffic, cached', megabytes(result.bytes), ' MB', { atMost: 0.07 })
    row('Traffic, once', megabytes(result.firstBytes - result.bytes), ' MB', { atMost: 5.3 })
    row('Longest task over 50 ms', result.longTaskMs[1], ' ms', { atMost: 50 })
    row('Native server: queries a second per core', 1000 / result.cpuMsOf[0], '')
    row('Native server: longest stall', result.stallMs[0], ' ms', { atMost: 50 })
  }
  server.stop()
}

export async function build() {
  heading('`buildDirectory`, natively, 10^7 entries from a generator')
  const result = await measure([await inNode({ kind: 'builder', size: 1e7 })], { yardstick: B, rounds: 1, warmUps: 0 })
  row('Time', result.ratio, ' B', {}, detail(result))
  row('Peak memory', megabytes(result.peakBytes[0]), ' MB', { atMost: 1000 })
  row('Longest stall', result.stallMs[0], ' ms', { atMost: 50 })
}
