// Starts what is measured: a Node process or a Chromium page. Each has settle, run and stop.

import { fork } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { chromium } from '@playwright/test'
import { launchOptions, servePage } from '../support/browser.js'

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
  const ask = (command) => child.send(command) && reply()
  const { url } = await reply()
  return { url, settle: () => ask('settle'), run: () => ask('run'), stop: () => child.kill() }
}

const PAGE = `
  import { connect, pair } from 'hushset'
  import { inputFor, observe, play, playBoth } from '../bench/workload.js'
  globalThis.prepare = (spec) => {
    const inputs = (spec.url ? ['receiver'] : ['receiver', 'sender']).map((role) => inputFor(role, spec))
    const work = async () => (spec.url ? play(await connect(spec.url), inputs[0], spec) : playBoth(pair, inputs, spec))
    globalThis.run = () => observe(work)
  }`

/** A figure from the kernel's account of a process, in bytes. Only Linux has one. */
function memoryOf(pid, field) {
  if (process.platform !== 'linux') return Number.NaN
  return 1024 * readFileSync(`/proc/${pid}/status`, 'utf8').match(new RegExp(`${field}:\\s+(\\d+)`))[1]
}

/** CPU time is that of all Chromium's processes. Memory is that of the page's, with its Workers. */
export async function inChromium(spec) {
  const [site, browser] = await Promise.all([servePage(PAGE), chromium.launch(launchOptions)])
  const page = await browser.newPage()
  await page.goto(site.url)
  await page.evaluate((spec) => globalThis.prepare(spec), spec)
  const devtools = await browser.newBrowserCDPSession()
  const processes = async () => (await devtools.send('SystemInfo.getProcessInfo')).processInfo
  const cpuMs = async () => (await processes()).reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0)
  const settle = async () => {
    await page.requestGC()
    await page.waitForTimeout(300)
  }
  await settle()
  const renderers = (await processes()).filter(({ type }) => type === 'renderer')
  const { id } = renderers.sort((a, b) => b.cpuTime - a.cpuTime)[0]
  const inputBytes = memoryOf(id, 'VmRSS')
  return {
    settle,
    async run() {
      const before = await cpuMs()
      const observed = await page.evaluate(() => globalThis.run())
      return { ...observed, cpuMs: (await cpuMs()) - before, peakBytes: memoryOf(id, 'VmHWM') - inputBytes }
    },
    async stop() {
      await browser.close()
      site.close()
    },
  }
}
