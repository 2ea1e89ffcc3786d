import { spawn } from 'node:child_process'
import { expect, test } from '@playwright/test'

test('the demo prints a result, then serves a page that finds the same', async ({ page }) => {
  const demo = spawn(process.execPath, ['demo-site/server.js'], {
    env: { ...process.env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  let printed = ''
  demo.stdout.on('data', (text) => (printed += text))
  try {
    await expect.poll(() => printed, { timeout: 60_000 }).toMatch(/http:\S+/)
    const matches = ['Customer17@Example.com', 'CUSTOMER4242@example.com', 'orders@bücher.example']
    expect(printed).toContain(matches.map((match) => `  ${match}\n`).join(''))
    expect(printed).toMatch(/\d+ ms, \d+ kB sent, \d+ kB received/)

    await page.goto(printed.match(/http:\S+/)[0])
    await page.getByRole('button').click()
    await expect(page.getByRole('listitem')).toHaveText(matches, { timeout: 30_000 })
    await expect(page.locator('#cost')).toContainText('wasm')

    demo.kill()
    await page.getByRole('button').click()
    await expect(page.locator('#summary')).toContainText('DISCONNECTED')
  } finally {
    demo.kill()
  }
})
