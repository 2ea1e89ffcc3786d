import { expect, test } from '@playwright/test'
import { buildDirectory, generateKey, serve } from 'hushset/node'
import { servePage } from '../support/browser.js'
import { checkResults } from '../support/operations.js'
import { numbered, plainIntersection, withoutStats } from '../support/sets.js'

const PAGE = `
  import { connect } from 'hushset'
  import { openDirectory } from 'hushset/discovery'
  Object.assign(globalThis, { connect, openDirectory })`

let site
let server
const offer = async (options, handler) => {
  server = await serve({ server: site.server, path: '/match', quota: false, onError() {}, ...options }, handler)
}
const users = numbered(6000)
const directoryIn = (mode) =>
  buildDirectory(
    users.map((user) => [user, user.slice(4, 9)]),
    { key: generateKey(), mode },
  )
const find = (page, contacts) =>
  page.evaluate(async (contacts) => (await openDirectory('/match')).find(contacts), contacts)

test.beforeAll(async () => {
  site = await servePage(PAGE)
})
test.afterAll(() => site.close())
test.beforeEach(({ page }) => page.goto(site.url))
test.afterEach(() => server.close({ graceMs: 0 }))

test('a page finds its contacts and their labels, before and after an update', async ({ page }) => {
  const directory = await directoryIn('fhe')
  await offer({ directory })
  const check = async (count, present) => {
    const contacts = numbered(count, 5999 - (count >> 1))
    const expected = plainIntersection(contacts, present)
    expect(withoutStats(await find(page, contacts))).toEqual({
      ...expected,
      labels: expected.items.map((item) => item.slice(4, 9)),
    })
  }
  for (const count of [0, 1, 1000, 5000]) await check(count, users)
  await directory.update({ remove: users.slice(5900) })
  await check(1000, users.slice(0, 5900))
})

test('the module is fetched only when it is used, and works where Workers are forbidden', async ({ page }) => {
  const scripts = []
  page.on('request', (request) => request.url().includes('/inline') && scripts.push(request.url()))
  await page.goto(`${site.url}?csp=default-src 'self' 'wasm-unsafe-eval'`)
  await offer({ directory: await directoryIn('download') })
  expect([(await find(page, users.slice(0, 3))).size, scripts.length]).toEqual([3, 0])
  server.setDirectory(await directoryIn('fhe'))
  expect([(await find(page, users.slice(0, 3))).size, scripts.length]).toEqual([3, 1])
})

for (const [role, serverRole] of [
  ['sender', 'receiver'],
  ['receiver', 'sender'],
]) {
  test(`as ${role}, a page gets the plaintext cardinality and union`, async ({ page }) => {
    const [inputs, options] = [
      { receiver: users, sender: numbered(1000, 5500) },
      { protocol: 'fhe', reveal: 'both' },
    ]
    const theirs = []
    await offer({ role: serverRole }, async (session) => {
      for (const operation of ['cardinality', 'union'])
        theirs.push(await session[operation](inputs[serverRole], options))
    })
    const ours = await page.evaluate(
      async ([role, input, options]) => {
        const session = await connect('/match', { role })
        return [await session.cardinality(input, options), await session.union(input, options)]
      },
      [role, inputs[role], options],
    )
    await expect.poll(() => theirs.length).toBe(2)
    for (const [number, operation] of ['cardinality', 'union'].entries()) {
      const results = { [role]: ours[number], [serverRole]: theirs[number] }
      checkResults(operation, [results.receiver, results.sender], [inputs.receiver, inputs.sender])
    }
  })
}
