import { expect } from '@playwright/test'
import { eventually, rowsOf, test } from '../support/demo.js'

const MARKUP = '<img src=x>'
const OURS = ['fig', MARKUP, 'lime', 'pêche']
const THEIRS = ['pêche', 'plum', MARKUP]

const sideOf = (page, role) => page.locator(`#${role}`)
const column = async (side, name) => (await rowsOf(side, name)).map((row) => row.at(-1))
const figure = (side, name) => side.locator('.figures div', { hasText: name }).locator('dd')
const finished = (page) => eventually(page.getByRole('status')).toContainText('Finished')

async function enter(page, theirs, ours = OURS) {
  await page.getByLabel('Receiver’s list').fill(ours.join('\n'))
  await page.getByLabel('Sender’s list').fill(theirs.join('\n'))
}

async function expectNothing(side) {
  await expect(side.locator('dt')).toHaveText(['Size of the other list'])
  await expect(side.locator('table')).toHaveCount(0)
}

/** For each operation: the sender's list, whether the sender gets a result, and a check of the results. */
const CASES = {
  intersect: { check: async (receiver) => expect(await column(receiver, 'Items')).toEqual([MARKUP, 'pêche']) },
  lookup: {
    theirs: ['pêche, soft, sweet', 'plum, red', `${MARKUP}, <b>bold</b>`],
    check: async (receiver) =>
      expect(await rowsOf(receiver, 'Values')).toEqual([
        [MARKUP, '<b>bold</b>'],
        ['pêche', 'soft, sweet'],
      ]),
  },
  cardinality: { check: (receiver) => expect(figure(receiver, 'In common')).toHaveText('2') },
  sum: {
    theirs: ['pêche, 1500', 'plum, 7', `${MARKUP}, -20`],
    check: (receiver) => expect(figure(receiver, 'Sum')).toHaveText('1,480'),
  },
  threshold: { check: (receiver) => expect(figure(receiver, 'Reached')).toHaveText('No') },
  compute: {
    ours: ['pêche, 30', 'plum, 6', `${MARKUP}, 20`],
    theirs: ['pêche, 25', 'plum, 7', `${MARKUP}, 20`],
    check: (receiver) => expect(figure(receiver, 'Total')).toHaveText('45'),
  },
  union: { check: async (receiver) => expect(await column(receiver, 'Items')).toEqual([...OURS, 'plum']) },
  privateId: {
    isForBoth: true,
    async check(receiver, sender) {
      const [ours, theirs] = [await column(receiver, 'Ids'), await column(sender, 'Ids')]
      expect(theirs.map((id) => ours.indexOf(id))).toEqual([3, -1, 1])
      for (const side of [receiver, sender]) expect(await column(side, 'All ids')).toEqual([...ours, theirs[1]].sort())
    },
  },
  shares: {
    isForBoth: true,
    async check(receiver, sender) {
      const bytesOf = async (side) => (await column(side, 'Shares')).map((share) => Buffer.from(share, 'hex'))
      const [ours, theirs] = [await bytesOf(receiver), await bytesOf(sender)]
      const joined = ours.map((share, row) => share.map((byte, at) => byte ^ theirs[row][at]))
      expect(joined.map((bytes) => bytes.toString().replaceAll('\0', '')).sort()).toEqual(['', MARKUP, 'pêche'])
    },
  },
}

for (const [name, { ours, theirs = THEIRS, isForBoth, check }] of Object.entries(CASES)) {
  test(`a link to ${name} runs its samples, and then edited lists`, async ({ page }) => {
    await page.goto(`/playground#${name}`)
    await finished(page)
    await enter(page, theirs, ours)
    await finished(page)
    await check(sideOf(page, 'receiver'), sideOf(page, 'sender'))
    if (!isForBoth) await expectNothing(sideOf(page, 'sender'))
    await expect(page.locator('#code')).toContainText(`session.${name}(`)
    await expect(page.locator('main img, main b')).toHaveCount(0)
  })
}

test('every operation is tested above, and tabs keep edits and follow the back button', async ({ page }) => {
  await page.goto('/playground')
  const tabs = page.getByRole('navigation', { name: 'Operations' })
  await expect(tabs.getByRole('link')).toHaveText(Object.keys(CASES))
  await enter(page, THEIRS)
  await tabs.getByRole('link', { name: 'sum' }).press('Enter')
  await eventually(figure(sideOf(page, 'receiver'), 'Sum')).toHaveText('0')
  await page.goBack()
  await eventually(page.getByRole('status')).toHaveText('Finished intersect.')
  await CASES.intersect.check(sideOf(page, 'receiver'))
})

test('settings change the run, the picture and the code', async ({ page }) => {
  await page.goto('/playground#intersect')
  await enter(page, THEIRS)
  const sender = sideOf(page, 'sender')
  await expect(sender.locator('svg .revealed')).toHaveCount(0)
  await page.getByLabel('Reveal to').selectOption('both')
  await page.getByLabel('Protocol').selectOption('kkrt')
  await finished(page)
  expect(await column(sender, 'Items')).toEqual(['pêche', MARKUP])
  await expect(sender.locator('svg .revealed')).toHaveCount(1)
  await expect(page.locator('#stats')).toContainText('kkrt')
  await expect(page.locator('#code')).toContainText("{ reveal: 'both', protocol: 'kkrt' }")
})

test('a bad list is explained and leaves no old result, and resetting recovers', async ({ page }) => {
  await page.goto('/playground#sum')
  await finished(page)
  for (const [theirs, message] of [
    [['fig, 1', 'lime, 2.5'], 'Line 2 of the sender’s list needs a whole number'],
    [[], 'The sender’s list is empty'],
    [[`fig, ${2n ** 63n}`], /64.bit/],
  ]) {
    await enter(page, theirs)
    await eventually(page.getByRole('alert')).toContainText(message)
    await expect(page.locator('.outcome > *')).toHaveCount(0)
  }
  await page.getByRole('button', { name: 'Reset' }).click()
  await eventually(figure(sideOf(page, 'receiver'), 'Sum')).toHaveText('175')
})
