import { expect } from '@playwright/test'
import { users } from '../../demo-site/data/users.js'
import { eventually, findContacts, rowsOf, startDemo, test } from '../support/demo.js'

const handles = new Map(users())
const match = (written, stored = written) => [written, handles.get(stored)]

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([new Uint8Array(bytes)], name))
      return transfer
    },
    [name, [...bytes]],
  )
  await page.dispatchEvent('h1', 'drop', { dataTransfer })
}

async function expectRefusal(page, contacts, message) {
  await page.getByLabel('Your contacts').fill(contacts.join('\n'))
  await page.getByRole('button', { name: 'Find contacts' }).click()
  await eventually(page.getByRole('alert')).toContainText(message)
  await expect(page.locator('#matches')).toBeHidden()
}

test.beforeEach(({ page }) => page.goto('/'))

test('the samples are found by keyboard, and a second visit downloads no directory file', async ({ page }) => {
  const files = []
  page.on('request', (request) => request.url().includes('/directory/files/') && files.push(request.url()))
  await page.getByLabel('Your contacts').focus()
  for (let stops = 0; stops < 4; stops++) await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await eventually(page.locator('#status')).toHaveText('6 of 10 contacts use the service')
  const expected = [
    match('user1729@example.com'),
    match('(202) 555-0143', '+12025550143'),
    match('User42424@Example.com', 'user42424@example.com'),
    match('+44 7700 900123', '+447700900123'),
    match('user90210@example.com'),
    match('+1 617 555 0107', '+16175550107'),
  ]
  expect(await rowsOf(page, 'Matches')).toEqual(expected)
  await expect(page.locator('#costs')).toContainText(/MBfirst download/)
  expect(files.splice(0)).not.toEqual([])

  await page.reload()
  expect(await findContacts(page)).toEqual(expected)
  await expect(page.locator('#costs')).toContainText('Cached')
  expect(files).toEqual([])
})

test('a long list gives the plaintext answer, and the page shows the very bytes that were sent', async ({ page }) => {
  const contacts = Array.from({ length: 400 }, (_, at) => `user${at * 500}@example.com`)
  const posted = page.waitForRequest((request) => request.method() === 'POST')
  const expected = contacts.filter((contact) => handles.has(contact)).map((contact) => match(contact))
  expect([handles.size, expected.length]).toEqual([100_000, 198])
  expect(await findContacts(page, [...contacts, 'USER500@example.com'])).toEqual(expected)
  await expect(page.locator('#left-out')).toHaveText('Left out 1 repeat.')
  const shown = await page.locator('#bytes li').allTextContents()
  expect([shown.length, shown.join('')]).toEqual([400, (await posted).postDataBuffer().toString('hex')])
})

test('a dropped vCard, a dropped CSV and a chosen file are searched', async ({ page }) => {
  const card =
    'BEGIN:VCARD\r\nitem1.EMAIL:user5@exam\r\n ple.com\r\nTEL:07700 900001\r\nEMAIL:no@example.org\r\nEND:VCARD'
  await drop(page, 'cards.vcf', Buffer.from(card))
  await expect(page.locator('#source')).toHaveText('3 contacts from cards.vcf')
  await page.getByLabel('Country').selectOption('GB')
  expect(await findContacts(page)).toEqual([match('user5@example.com'), match('07700 900001', '+447700900001')])

  await drop(page, 'sheet.csv', Buffer.from('\ufeffName;E-mail\r\n"Café; Bar";user6@example.com\r\n', 'utf16le'))
  await expect(page.locator('#source')).toHaveText('1 contact from sheet.csv')
  expect(await findContacts(page)).toEqual([match('user6@example.com')])

  const choosing = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Choose' }).click()
  const buffer = Buffer.from('café@example.com,user7@example.com', 'latin1')
  await (await choosing).setFiles({ name: 'old.csv', mimeType: 'text/csv', buffer })
  await expect(page.getByLabel('Your contacts')).toHaveValue('café@example.com\nuser7@example.com')
})

test('markup in a contact or a file name stays text', async ({ page }) => {
  const markup = '<img src=x onerror=alert(1)>'
  await drop(page, `${markup}.csv`, Buffer.from('user1@example.com'))
  await expect(page.locator('#source')).toContainText(markup)
  await drop(page, `${markup}.csv`, Buffer.alloc(0))
  await expect(page.getByRole('alert')).toContainText(markup)
  await expect(page.locator('main img')).toHaveCount(0)
  expect(await findContacts(page, [markup, 'user1@example.com'])).toEqual([match('user1@example.com')])
  await expect(page.locator('#left-out')).toContainText(markup)
  await expect(page.locator('main img')).toHaveCount(0)
})

test('input that cannot be used is explained', async ({ page }) => {
  await expectRefusal(page, [' '], 'Add some contacts first')
  await expectRefusal(page, ['hello'], 'None of these is an e-mail address')
  await expectRefusal(page, ['a@example.com,'.repeat(5001)], '5,001 contacts, and this demo takes 5,000')
  await drop(page, 'book.xlsx', Buffer.from('PK\x03\x04\x14\x00\x06\x00[Content_Types].xml'))
  await expect(page.getByRole('alert')).toContainText('Could not use book.xlsx. It is not a whole .xlsx workbook.')
})

test('a spent quota and a stopped server are explained', async ({ page }) => {
  const demo = await startDemo({ DEMO_QUOTA: '10' })
  try {
    expect(demo.printed).not.toContain('Building')
    await page.goto(demo.url)
    expect(await findContacts(page)).toHaveLength(6)
    await expectRefusal(page, ['user1@example.com'], /quota.*try again in \d+ minutes/)
  } finally {
    await demo.stop()
  }
  await expectRefusal(page, ['user1@example.com'], 'The server is not answering')
})
