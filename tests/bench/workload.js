// What is measured. It runs unchanged in Node and in a page.

/** Parsing makes them flat strings, as they would be from a file or a request. */
export function addresses(first, count, bytes) {
  const list = []
  for (let start = 0; start < count; start += 4096) {
    const address = (_, i) => `user${String(first + start + i).padStart(10, '0')}@example.com`.slice(0, bytes)
    list.push(...JSON.parse(JSON.stringify(Array.from({ length: Math.min(4096, count - start) }, address))))
  }
  return list
}

/** Half of the shorter list is in the other, unless `common` says. Items are 26-byte addresses unless cut shorter. */
export function inputFor(role, { size, peerSize = size, itemBytes = 26, common = Math.min(size, peerSize) / 2 }) {
  return role === 'receiver' ? addresses(0, size, itemBytes) : addresses(size - common, peerSize, itemBytes)
}

export function checkSize(found, { size, peerSize = size, common = Math.min(size, peerSize) / 2 }) {
  if (found !== common) throw new Error(`found ${found} of ${common} common items`)
}

export const labelOf = (address) => address.slice(6, 14)

/** Runs one party's operation, and gives the bytes that it sent. */
export async function operate(session, input, spec) {
  const result = await session[spec.operation ?? 'intersect'](input, spec.options)
  if (session.role === 'receiver')
    checkSize(result.size ?? spec.size + result.stats.peerSize - (result.universe ?? result.items).length, spec)
  return result.stats.bytesSent
}

export const play = (session, input, spec) => operate(session, input, spec).finally(() => session.close())

/** The kinds of subject that run in a page too. Each prepares, and gives the work. */
export const portableKinds = ({ connect, pair, openDirectory }, spec) => ({
  pair() {
    const inputs = [inputFor('receiver', spec), inputFor('sender', spec)]
    return async () => {
      const sessions = await pair({ engine: spec.engine, threads: spec.threads })
      const [first, second] = await Promise.all(sessions.map((session, side) => play(session, inputs[side], spec)))
      return first + second
    }
  },

  client() {
    const input = inputFor('receiver', spec)
    return async () => play(await connect(spec.url, { engine: spec.engine }), input, spec)
  },

  async finder() {
    const [contacts, remote] = [inputFor('receiver', spec), await openDirectory(spec.url, { engine: spec.engine })]
    return async () => {
      const { items, labels, stats } = await remote.find(contacts)
      const common = spec.common ?? Math.min(spec.size, spec.peerSize) / 2
      checkSize(items.length, spec)
      const isRight = (item, place) =>
        item === contacts[spec.size - common + place] && (!spec.hasLabels || labels[place] === labelOf(item))
      if (!items.every(isRight)) throw new Error('an item or a label is wrong')
      return stats.bytesSent + stats.bytesReceived
    }
  },
})

/** Times `work`, and finds the longest gap between the ticks of a timer meanwhile. */
export async function observe(work) {
  const start = performance.now()
  let [last, stallMs] = [start, 0]
  const tick = () => {
    stallMs = Math.max(stallMs, performance.now() - last)
    last = performance.now()
  }
  const timer = setInterval(tick, 4)
  const bytes = await work()
  clearInterval(timer)
  tick()
  return { bytes, wallMs: last - start, stallMs }
}
