// Starts what is measured: a Node process or a Chromium page. Each has run and stop.

import { fork } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { servePage } from '../support/browser.js'
import { openPage } from './devtools.js'

export async function inNode(spec) {
  const execArgv = ['--expose-gc', '--max-old-space-size=8192']
  const child = fork(new URL('subject.js', import.meta.url), [JSON.stringify(spec)], { execArgv })
  const reply = () =>
    new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`the ${spec.kind} process failed`))
      child.once('exit', fail).once('message', (message) => {
        child.off('exit', fail)
        resolve(message)
      })
    })
  const { url } = await reply()
  const finish = spec.kind === 'directory' ? () => child.send({ isOver: true }) : undefined
  return { url, run: (options) => child.send({ options }) && reply(), finish, stop: () => child.kill() }
}

const PAGE = `
  import { connect, pair } from 'hushset'
  import { openDirectory } from 'hushset/discovery'
  import { observe, portableKinds } from '../bench/workload.js'
  globalThis.prepare = async (spec) => {
    const work = await portableKinds({ connect, pair, openDirectory }, spec)[spec.kind]()
    globalThis.run = async () => {
      let observed
      const longTaskMs = await longestTask(async () => (observed = await observe(work)))
      return { ...observed, longTaskMs }
    }
    // The observer must be seen to work, or its silence would mean nothing.
    const block = () => {
      for (const end = performance.now() + 60; performance.now() < end; );
    }
    if ((await longestTask(block)) < 50) throw new Error('this browser does not report long tasks')
  }
  async function longestTask(work) {
    const durations = [0]
    const observer = new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration)))
    const pause = () => new Promise((resolve) => setTimeout(resolve, 5))
    observer.observe({ type: 'longtask' })
    await pause().then(work).then(pause)
    durations.push(...observer.takeRecords().map((task) => task.duration))
    observer.disconnect()
    return Math.max(...durations)
  }`

/** A figure from the kernel's account of a process, in bytes. Only Linux has one. */
function memoryOf(pid, field) {
  if (process.platform !== 'linux') return Number.NaN
  if (!existsSync(`/proc/${pid}`)) return 0
  return 1024 * readFileSync(`/proc/${pid}/status`, 'utf8').match(new RegExp(`${field}:\\s+(\\d+)`))[1]
}

/** CPU time is that of all Chromium's processes. Memory is that of the page's, with its Workers. */
export async function inChromium(spec) {
  const site = await servePage(PAGE)
  const page = await openPage(site.url)
  await page.evaluate(`import('/page.js').then(() => prepare(${JSON.stringify(spec)}))`)
  await page.collectGarbage()
  // The browser's own start-up work must be over.
  await sleep(3000)
  const cpuMs = async () => (await page.processes()).reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0)
  const renderers = (await page.processes()).filter(({ type }) => type === 'renderer')
  const inputBytes = renderers.map(({ id }) => memoryOf(id, 'VmRSS'))
  return {
    async run() {
      const before = await cpuMs()
      const observed = await page.evaluate('run()')
      const spent = (await cpuMs()) - before
      const peakBytes = Math.max(...renderers.map(({ id }, index) => memoryOf(id, 'VmHWM') - inputBytes[index]))
      return { ...observed, cpuMs: spent, peakBytes }
    },
    async stop() {
      await page.close()
      site.close()
    },
  }
}
