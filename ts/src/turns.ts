/**
 * Shares the thread. All long work in this realm waits in one queue, and each task of the event
 * loop runs one slice of it, so the longest stall does not grow with the number of sessions.
 */

const SLICE_MS = 8

const waiting: Array<() => void> = []
let requestTask: (() => void) | undefined

function runOne(): void {
  waiting.shift()?.()
  if (waiting.length > 0) requestTask?.()
}

/** Timers will not do: browsers delay nested ones, and throttle them in hidden tabs. */
function taskSource(): () => void {
  const { setImmediate } = globalThis as { setImmediate?: (task: () => void) => unknown }
  if (setImmediate) return () => setImmediate(runOne)
  // Some edge runtimes have nothing else.
  if (!globalThis.MessageChannel) return () => setTimeout(runOne)
  const channel = new MessageChannel()
  channel.port1.onmessage = runOne
  return () => channel.port2.postMessage(0)
}

/** A stretch of work. Check `isOver()` often, and `await next()` when it is. */
export class Turn {
  #end = performance.now() + SLICE_MS

  isOver(): boolean {
    return performance.now() >= this.#end
  }

  async next(): Promise<void> {
    requestTask ??= taskSource()
    await new Promise<void>((resolve) => {
      if (waiting.push(resolve) === 1) requestTask?.()
    })
    this.#end = performance.now() + SLICE_MS
  }
}

/** Calls `visit` for each index below `count`, without holding the thread. It looks at the clock once a stride. */
export async function forEachIndex(count: number, visit: (index: number) => void, stride = 1024): Promise<void> {
  const turn = new Turn()
  for (let start = 0; start < count; start += stride) {
    if (turn.isOver()) await turn.next()
    for (let index = start, end = Math.min(count, start + stride); index < end; index++) visit(index)
  }
}
