// The homomorphic protocols.

import { measure } from '../measure.js'
import { detail, heading, megabytes, row } from '../report.js'
import { B, MILLION, PLACES, placed } from '../setups.js'
import { inNode } from '../subjects.js'

const serverFor = (spec, build) => inNode({ ...spec, kind: 'directory', build: { mode: 'fhe', ...build } })

/** The client's figures. The finder checks every item and label. */
async function findFrom(place, server, spec, rounds = 3) {
  const parties = [{ ...server, stop() {} }, await placed(place, { ...spec, kind: 'finder', url: server.url })]
  return await measure(parties, { yardstick: B, only: 1, rounds })
}

const serverTime = ({ cpuMsOf, unitMs }) => cpuMsOf[0] / unitMs
const cost = (result) =>
  `Server: ${serverTime(result).toPrecision(2)} B a find, ${Math.round(megabytes(result.wholeBytes[0]))} MB. Client: ${detail(result)}`

export async function fhe() {
  heading('`find` by `fhe`, 1,000 contacts in 2^20 entries')
  const spec = { size: 1000, peerSize: MILLION }
  const server = await serverFor(spec)
  let result
  for (const place of PLACES) {
    result = await findFrom(place, server, spec, 5)
    row(`${place} client`, result.ratio, ' B', place === 'native' ? {} : { atMost: 0.5 }, detail(result))
  }
  row('Traffic', megabytes(result.bytes), ' MB', { atMost: 5 })
  row('Longest task over 50 ms', result.longTaskMs[1], ' ms', { atMost: 50 })
  row('Native server: a query', serverTime(result), ' B', { atMost: 2 })
  row('Native server: peak memory, with the build', megabytes(result.wholeBytes[0]), ' MB', { atMost: 1000 })
  row('Native server: longest stall', result.stallMs[0], ' ms', { atMost: 50 })
  const update = await server.run([500, 100])
  row(
    'Native server: an update',
    update.cpuMs / result.unitMs,
    ' B',
    {},
    `${Math.round(megabytes(update.wholeBytes))} MB at its peak`,
  )
  await findFrom('Chromium', server, { ...spec, common: 400 }, 1)
  server.stop()

  const larger = await serverFor({ ...spec, peerSize: 4 * MILLION })
  const scaled = await findFrom('wasm', larger, spec)
  larger.stop()
  row('Traffic at 2^22, against that at 2^20', scaled.bytes / result.bytes, '×', { atMost: 1.5 }, cost(scaled))
}

export async function labels() {
  heading('`find` by `fhe` from Chromium, in 2^20 entries with 8-byte labels, after an update')
  const spec = { peerSize: MILLION, hasLabels: true }
  // The entries start with the contacts, and the update removes the first 500.
  const server = await serverFor({ ...spec, size: 0 })
  await server.run([0, 500])
  for (const size of [0, 1, 1000, 5000]) {
    const result = await findFrom('Chromium', server, { ...spec, size, common: Math.max(0, size - 500) }, 1)
    row(`Contacts: ${size}`, megabytes(result.bytes), ' MB', {}, cost(result))
  }
  server.stop()
}

export async function passwords() {
  heading('A breached-password check by `fhe`: one item in 10^7 entries, with `contactsPerQuery: 1`')
  const spec = { size: 1, peerSize: 1e7, common: 1 }
  const server = await serverFor(spec, { contactsPerQuery: 1 })
  const result = await findFrom('Chromium', server, spec)
  server.stop()
  row('Chromium client', result.ratio, ' B', {}, detail(result))
  row('Native server: a query', serverTime(result), ' B')
  row('Native server: peak memory, with the build', megabytes(result.wholeBytes[0]), ' MB', { atMost: 8000 })
}

export async function unbalanced() {
  heading('`cardinality` with 2^20 items at the receiver and 1,000 at the sender, both parties')
  for (const [place, protocol] of [
    ['native', 'fhe'],
    ['wasm', 'fhe'],
    ['native', 'dh'],
  ]) {
    const spec = { kind: 'pair', size: MILLION, peerSize: 1000, operation: 'cardinality', options: { protocol } }
    const result = await measure([await placed(place, spec)], { yardstick: B, rounds: 1 })
    row(`\`${protocol}\`, ${place}`, result.ratio, ' B', {}, detail(result))
  }
}
