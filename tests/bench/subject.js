// One measured process. It prepares the work that its argument names, and runs it on each message.

import { hash } from 'node:crypto'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { openDirectory } from '../../dist/discovery.node.js'
import { connect, pair } from '../../dist/index.node.js'
import { buildDirectory, generateKey, serve } from '../../dist/node.js'
import { addresses, checkSize, inputFor, labelOf, observe, operate, play, portableKinds } from './workload.js'

const spec = JSON.parse(process.argv[2])
const bothInputs = () => [inputFor('receiver', spec), inputFor('sender', spec)]
let url

function compareBy(key) {
  const [ours, theirs] = bothInputs()
  return () => {
    const known = new Set(key ? theirs.map(key) : theirs)
    checkSize(ours.filter((item) => known.has(key ? key(item) : item)).length, spec)
    return 0
  }
}

function* streamed(first, count) {
  for (let done = 0; done < count; done += 1000) yield* addresses(first + done, Math.min(1000, count - done))
}

const kinds = {
  hashing: () => compareBy((item) => hash('sha256', item, 'latin1')),
  set: () => compareBy(),

  async psijs() {
    const psi = await (await import('@openmined/psi.js')).default()
    const [ours, theirs] = bothInputs()
    return () => {
      const revealsItems = spec.operation !== 'cardinality'
      const [server, client] = [psi.server, psi.client].map((side) => side.createWithNewKey(revealsItems))
      const setup = server.createSetupMessage(1e-9, ours.length, theirs)
      const request = client.createRequest(ours)
      const response = server.processRequest(request)
      checkSize(
        revealsItems ? client.getIntersection(setup, response).length : client.getIntersectionSize(setup, response),
        spec,
      )
      return [setup, request, response].reduce((sum, message) => sum + message.serializeBinary().length, 0)
    }
  },

  ...portableKinds({ connect, pair, openDirectory }, spec),

  async server() {
    const input = inputFor('sender', spec)
    let finish
    const handler = async (session) => finish(await play(session, input, spec))
    url = (await serve({ engine: spec.engine, origins: '*' }, handler)).url
    return () => new Promise((resolve) => (finish = resolve))
  },

  // These two keep one session, so that opening it is not timed.
  async host() {
    const [input, sessions] = [inputFor('sender', spec), []]
    url = (await serve({ engine: spec.engine }, (session) => new Promise(() => sessions.push(session)))).url
    return (options) => operate(sessions[0], input, { ...spec, options })
  },

  async guest() {
    const [input, session] = [inputFor('receiver', spec), await connect(spec.url, { engine: spec.engine })]
    return (options) => operate(session, input, { ...spec, options })
  },

  async directory() {
    const { size, peerSize, common = Math.min(size, peerSize) / 2, hasLabels, build } = spec
    function* entries() {
      for (const user of streamed(size - common, peerSize)) yield hasLabels ? [user, labelOf(user)] : user
    }
    const directory = await buildDirectory(entries(), { key: generateKey(), ...build })
    url = (await serve({ directory, quota: false, origins: '*' })).url
    return async (update) => {
      // It serves until it is told that the client has finished.
      await (update ? directory.update({ remove: addresses(...update) }) : once(process, 'message'))
      return 0
    }
  },

  builder: () => async () => {
    const directory = await buildDirectory(streamed(0, spec.size), { key: generateKey() })
    if (directory.size !== spec.size) throw new Error(`the directory holds ${directory.size} entries`)
    return directory.downloadBytes
  },
}

const work = await kinds[spec.kind]()
globalThis.gc()
await sleep(200)
const inputBytes = process.memoryUsage.rss()

async function measure(options) {
  const before = process.cpuUsage()
  const observed = await observe(() => work(options))
  const { user, system } = process.cpuUsage(before)
  const wholeBytes = 1024 * process.resourceUsage().maxRSS
  return { ...observed, cpuMs: (user + system) / 1000, peakBytes: wholeBytes - inputBytes, wholeBytes }
}

process.on('message', async ({ options, isOver }) => isOver || process.send(await measure(options)))
process.on('disconnect', () => process.exit())
process.send({ url })
