import { expect } from '@playwright/test'
import { eventually, test } from '../support/demo.js'

test('the benchmark needs a size, can be cancelled, and then measures all three ways', async ({ page }) => {
  const size = (name) => page.getByLabel(name, { exact: true })
  const start = page.getByRole('button', { name: 'Run' })
  await page.goto('/benchmark')
  for (const name of ['10,000', '100,000']) await size(name).uncheck()
  await start.click()
  await expect(page.getByRole('alert')).toHaveText('Choose at least one size.')

  await size('1,000,000').check()
  await start.click()
  await eventually(page.getByRole('status')).toContainText('round 1')
  await page.getByRole('button', { name: 'Cancel' }).press('Enter')
  await expect(page.getByRole('status')).toHaveText('Cancelled')
  await expect(start).toBeFocused()
  await eventually.poll(() => page.workers().length).toBe(0)

  await size('1,000,000').uncheck()
  await size('1,000').check()
  await start.click()
  await eventually(page.getByRole('status')).toContainText('Finished')
  await expect(page.locator('#charts .card-head > *')).toHaveText(['1,000 items a side', 'All found the right 500'])
  await expect(page.locator('.race')).toHaveText([
    /^Hushset.*\d m?s.*kB exchanged$/,
    /^Hash.*\d m?s$/,
    /^Plain Set.*\d m?s$/,
  ])
})
