import { expect, test } from '@playwright/test'
import { buildDirectory, generateKey, serve } from 'hushset/node'
import { servePage } from '../support/browser.js'
import { numbered } from '../support/sets.js'

const PAGE = `
  import { openDirectory } from 'hushset/discovery'
  globalThis.findAt = async (url, contacts, options) => {
    try {
      const remote = await openDirectory(url, options)
      const { labels, stats } = await remote.find(contacts)
      await remote.close()
      return { labels, downloaded: stats.phases.find(({ name }) => name === 'download').bytesReceived }
    } catch (error) {
      return error.code
    }
  }`

const contacts = numbered(1000, 4500)
const labels = contacts.slice(0, 500).map((contact) => contact.toUpperCase())
const build = () =>
  buildDirectory(
    numbered(5000).map((user) => [user, user.toUpperCase()]),
    { key: generateKey() },
  )
const findAt = (page, url, options) => page.evaluate((args) => findAt(...args), [url, contacts, options])

let site
const servers = []
async function offer(options) {
  servers.push(await serve({ quota: false, onError() {}, ...options }))
  return servers.at(-1)
}

test.beforeAll(async () => {
  site = await servePage(PAGE)
})
test.afterAll(() => site.close())
test.beforeEach(({ page }) => page.goto(site.url))
test.afterEach(() => Promise.all(servers.splice(0).map((server) => server.close({ graceMs: 0 }))))

test('a page keeps the files between visits, fetches only changes, and drops what is outdated or damaged', async ({
  page,
}) => {
  const directory = await build()
  const server = await offer({ directory, server: site.server, path: '/contacts' })
  const visit = async () => {
    await page.reload()
    return await findAt(page, '/contacts')
  }
  /** Gives how many files are stored, after overwriting each with `body`, if given. */
  const stored = (body) =>
    page.evaluate(async (body) => {
      const cache = await caches.open((await caches.keys())[0])
      if (body) for (const key of await cache.keys()) await cache.put(key, new Response(body))
      return (await cache.keys()).length
    }, body)

  const [first, second] = [await visit(), await visit()]
  expect([first.labels, second.labels, first.downloaded - second.downloaded]).toEqual([
    labels,
    labels,
    directory.downloadBytes,
  ])
  await directory.update({ remove: contacts.slice(0, 1) })
  const third = await visit()
  expect([third.labels, third.downloaded < 1000, await stored('damaged')]).toEqual([labels.slice(1), true, 2])
  expect((await visit()).labels).toEqual(labels.slice(1))
  server.setDirectory(await build())
  expect([(await visit()).labels, await stored()]).toEqual([labels, 1])
})

test('a page of another origin gets in only if it is listed, with its token and from a CDN', async ({ page }) => {
  const [directory, authorize] = [await build(), (token) => (token === 'good' ? 'account-1' : undefined)]
  const [closed, open, cdn] = [
    await offer({ directory }),
    await offer({ directory, authorize, origins: [site.url] }),
    await offer({ directory, origins: '*' }),
  ]
  expect([await findAt(page, closed.url), await findAt(page, open.url, { token: 'bad' })]).toEqual([
    'DISCONNECTED',
    'UNAUTHORIZED',
  ])
  for (const cdnUrl of [undefined, cdn.url])
    expect((await findAt(page, open.url, { token: 'good', cdnUrl })).labels).toEqual(labels)
})

test('it works where Workers are forbidden, and stores nothing when told not to', async ({ page }) => {
  await offer({ directory: await build(), server: site.server, path: '/contacts' })
  await page.goto(`${site.url}?csp=default-src 'self' 'wasm-unsafe-eval'`)
  expect([
    (await findAt(page, '/contacts', { cache: false })).labels,
    await page.evaluate(() => caches.keys()),
  ]).toEqual([labels, []])
})
