// Chromium under the bare DevTools protocol. Playwright records every WebSocket frame and attaches
// to every Worker, which costs more than what is being measured.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { launchOptions } from '../support/browser.js'

export async function openPage(url) {
  const profile = mkdtempSync(join(tmpdir(), 'hushset-'))
  const flags = [
    '--headless',
    '--disable-gpu',
    '--no-first-run',
    '--remote-debugging-pipe',
    `--user-data-dir=${profile}`,
  ]
  if (process.getuid?.() === 0) flags.push('--no-sandbox')
  const stdio = ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']
  const browser = spawn(launchOptions.executablePath, [...flags, ...launchOptions.args], { stdio })
  const waiting = []
  let unread = ''
  browser.stdio[4].on('data', (text) => {
    const messages = (unread + text).split('\0')
    unread = messages.pop()
    for (const message of messages.map((json) => JSON.parse(json))) waiting[message.id]?.(message)
  })
  async function send(method, params = {}, sessionId = undefined) {
    const { error, result } = await new Promise((resolve) => {
      browser.stdio[3].write(`${JSON.stringify({ id: waiting.push(resolve) - 1, method, params, sessionId })}\0`)
    })
    if (error || result.exceptionDetails) throw new Error(JSON.stringify(error ?? result.exceptionDetails))
    return result
  }
  const { targetId } = await send('Target.createTarget', { url: 'about:blank' })
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true })
  await send('Page.navigate', { url }, sessionId)
  return {
    evaluate: async (expression) =>
      (await send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }, sessionId)).result.value,
    collectGarbage: () => send('HeapProfiler.collectGarbage', {}, sessionId),
    processes: async () => (await send('SystemInfo.getProcessInfo')).processInfo,
    async close() {
      await Promise.all([once(browser, 'exit'), void send('Browser.close')])
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
