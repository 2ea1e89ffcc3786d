import { expect } from '@playwright/test'
import { eventually, findContacts, startDemo, test } from '../support/demo.js'

test('no page scrolls sideways on a phone, with its results showing', async ({ page }) => {
  const expectFit = async () => {
    const overflowing = await page.evaluate(() =>
      [...document.querySelectorAll('html, .card, .rows, .bytes')]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.cloneNode().outerHTML),
    )
    expect(overflowing).toEqual([])
  }
  await page.setViewportSize({ width: 360, height: 740 })
  await page.goto('/')
  await findContacts(page, ['user90210@example.com', 'x'.repeat(200)])
  await page.getByText(/All \d+ requests/).click()
  await expectFit()

  await page.getByRole('link', { name: 'Playground' }).click()
  await page.getByRole('link', { name: 'privateId' }).click()
  await page.getByLabel('Receiver’s list').fill('x'.repeat(200))
  await eventually(page.getByRole('status')).toHaveText('Finished privateId.')
  await expectFit()

  await page.getByRole('link', { name: 'Benchmark' }).click()
  await page.getByLabel('100,000', { exact: true }).uncheck()
  await page.getByRole('button', { name: 'Run' }).click()
  await eventually(page.getByRole('status')).toContainText('Finished')
  await expectFit()
})

test('the server listens on loopback, and serves neither its key nor its sources', async ({ demo, request }) => {
  expect(new URL(demo.url).hostname).toBe('127.0.0.1')
  for (const path of ['/server.js', '/build/demo/key.json', '/..%2fbuild/demo/key.json']) {
    expect((await request.get(path)).status()).toBe(404)
  }
})

test('a PORT that is busy or no number is explained', async ({ demo }) => {
  const { port } = new URL(demo.url)
  await expect(startDemo({ PORT: port })).rejects.toThrow(new RegExp(`^Exit code 1: .*Port ${port} is in use`, 's'))
  await expect(startDemo({ PORT: 'eighty' })).rejects.toThrow(/^Exit code 1: .*PORT must be a whole number/s)
})
