// The real demo server, and what the specs of its pages share.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { test as base, expect } from '@playwright/test'

const SERVER = fileURLToPath(new URL('../../demo-site/server.js', import.meta.url))

/** Rejects with what the server printed if it stops instead of giving a URL. */
export function startDemo(env = {}) {
  const child = spawn(process.execPath, [SERVER], {
    env: { ...process.env, PORT: '0', DEMO_HOST: '', DEMO_QUOTA: '', ...env },
  })
  const closed = once(child, 'close')
  const stop = () => {
    child.kill()
    return closed
  }
  let printed = ''
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        printed += text
        const url = printed.match(/(http:\S+)\n/)?.[1]
        if (url) resolve({ url, printed, stop })
      })
    }
    closed.then(([code]) => reject(new Error(`Exit code ${code}: ${printed}`)))
  })
}

/** One server for every spec. A test fails if its page throws, breaks its content security policy or calls out. */
export const test = base.extend({
  demo: [
    async ({ browserName: _ }, use) => {
      const demo = await startDemo()
      await use(demo)
      await demo.stop()
    },
    { scope: 'worker', timeout: 300_000 },
  ],
  baseURL: ({ demo }, use) => use(demo.url),
  page: async ({ page }, use) => {
    const faults = []
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()))
    page.on('request', (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()))
    await use(page)
    expect(faults).toEqual([])
  },
})

/** For work that a busy machine may take a while over. */
export const eventually = expect.configure({ timeout: 60_000 })

/** The text of each cell in the table of this name. */
export function rowsOf(scope, name) {
  const rows = scope.getByRole('group', { name, exact: true }).locator('tbody tr')
  return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)))
}

/** Searches for `contacts`, or for what is in the box, and gives the matches. */
export async function findContacts(page, contacts) {
  if (contacts) await page.getByLabel('Your contacts').fill(contacts.join('\n'))
  await page.getByRole('button', { name: 'Find contacts' }).click()
  await eventually(page.locator('#status')).toContainText('the service')
  return await rowsOf(page, 'Matches')
}
