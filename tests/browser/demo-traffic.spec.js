import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { expect } from '@playwright/test'
import { WebSocketServer } from 'ws'
import { eventually, findContacts, test } from '../support/demo.js'

const WRITTEN = ['User31337@Example.com', 'stranger@example.org', '(415) 555-0121', '+44 7700 900999']
const SECRETS = [...WRITTEN, 'user31337@example.com', '+14155550121', '+447700900999']

/** Base64 of bytes inside a longer message depends on their offset, and its ends on their neighbours. */
function base64Forms(bytes) {
  const cores = [0, 1, 2].map((skip) => bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)))
  return cores.flatMap((core) => [core.toString('base64'), core.toString('base64url')])
}

function formsOf(secret) {
  const encodings = (bytes) => [
    bytes,
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
    ...base64Forms(bytes),
  ]
  const digest = createHash('sha256').update(secret).digest()
  return [encodeURIComponent(secret), ...encodings(Buffer.from(secret)), ...encodings(digest)]
}

/** Gives a function that takes every URL, header, body and WebSocket frame sent since it was last called. */
function record(page) {
  const sent = []
  page.context().on('request', (request) => {
    sent.push(request.url(), request.allHeaders().then(JSON.stringify), request.postDataBuffer() ?? '')
  })
  page.on('websocket', (socket) => {
    sent.push(socket.url())
    socket.on('framesent', ({ payload }) => sent.push(payload))
  })
  return async () => (await Promise.all(sent.splice(0))).map((part) => Buffer.from(part))
}

function leaked(traffic) {
  return SECRETS.filter((secret) => formsOf(secret).some((form) => traffic.some((part) => part.includes(form))))
}

test('no contact leaves the page in any form, though a planted one would be found', async ({ page }) => {
  const take = record(page)
  await page.goto('/')
  expect(await findContacts(page, WRITTEN)).toHaveLength(2)
  const traffic = await take()
  expect(traffic.some((part) => part.includes('/directory/evaluate'))).toBe(true)
  expect(traffic.some((part) => part.length === 32 * WRITTEN.length)).toBe(true)
  expect(leaked(traffic)).toEqual([])

  const secret = WRITTEN[1]
  const plants = [
    (text) => fetch(`/planted?${encodeURIComponent(text)}`),
    (text) => fetch('/planted', { headers: { planted: btoa(`a${text}z`) } }),
    (text) => fetch('/planted', { method: 'POST', body: [...text].map((c) => c.charCodeAt(0).toString(16)).join('') }),
    async (text) =>
      fetch('/planted', {
        method: 'POST',
        body: await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text)),
      }),
  ]
  for (const plant of plants) {
    await page.evaluate(plant, secret)
    expect(leaked(await take())).toEqual([secret])
  }
})

test.describe('with no content security policy', () => {
  test.use({ bypassCSP: true })

  test('a contact planted in a WebSocket frame would be found', async ({ page }) => {
    const sink = new WebSocketServer({ host: '127.0.0.1', port: 0 })
    await once(sink, 'listening')
    try {
      const take = record(page)
      await page.goto('/')
      await page.evaluate(
        ([port, text]) => {
          new WebSocket(`ws://127.0.0.1:${port}`).onopen = ({ target }) => target.send(new TextEncoder().encode(text))
        },
        [sink.address().port, WRITTEN[1]],
      )
      await eventually.poll(async () => leaked(await take())).toEqual([WRITTEN[1]])
    } finally {
      sink.close()
    }
  })
})
