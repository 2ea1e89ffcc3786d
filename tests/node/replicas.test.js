// Servers in their own processes, under load.

import { join } from 'node:path'
import { connect } from 'hushset'
import { generateKey } from 'hushset/node'
import { expect, test, vi } from 'vitest'
import { built, opened } from '../support/directories.js'
import { temporaryFolder } from '../support/files.js'
import { startNginx, startRedis, startReplica } from '../support/services.js'
import { closedAfterTest, failure } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

async function savedDirectory(size) {
  const [key, file] = [generateKey(), join(temporaryFolder(), 'users')]
  await (await built(numbered(size), { key })).save(file)
  return { key, file }
}

async function cluster(quota) {
  const settings = {
    ...(await savedDirectory(1000)),
    size: 1000,
    quota,
    store: (await startRedis()).url,
    trustedProxies: 1,
  }
  const replicas = await Promise.all([settings, settings].map(startReplica))
  return { replicas, ...(await startNginx(replicas.map(({ url }) => url))) }
}

const find = async (url, token, contacts) => (await (await opened(url, { token })).find(contacts)).items
const intersect = async (url, token, contacts) =>
  (await closedAfterTest(await connect(url, { token })).intersect(contacts)).items
const counted = ({ events }) => events.filter(({ items, code }) => items && !code)

test('200 concurrent clients each get their own answer, within the memory that the server was given', {
  timeout: 240_000,
}, async () => {
  const [size, maxMemory] = [50_000, 100e6]
  const server = await startReplica({ ...(await savedDirectory(size)), size, maxMemory })
  const contactsOf = (client) => [...numbered(20, 200 * client), ...numbered(200, size)]
  const clients = [...Array(200).keys()]
  // Every session is open before any starts, and a client that waits for memory is kept alive.
  const sessions = await Promise.all(
    clients.map(async (client) => closedAfterTest(await connect(server.url, { token: `${client}` }))),
  )
  const answers = await Promise.all([
    Promise.all(clients.map(async (client) => (await sessions[client].intersect(contactsOf(client))).items)),
    Promise.all(clients.map((client) => find(server.url, `${client}`, contactsOf(client)))),
  ])
  expect(answers).toEqual(Array(2).fill(clients.map((client) => contactsOf(client).slice(0, 20))))
  await vi.waitFor(async () => expect((await server.report()).load).toEqual({ sessions: 0, waiting: 0, memory: 0 }))
  const { mostSessions, mostWaiting, mostMemory, grownBytes } = await server.report()
  expect([mostSessions >= 200, mostWaiting > 100, mostMemory <= maxMemory]).toEqual([true, true, true])
  // The rest is garbage that V8 has yet to collect. With no limit, these clients take about 800 MB.
  expect(grownBytes).toBeLessThan(3 * maxMemory)
})

test('one quota holds across two replicas behind nginx, for directories and sessions alike', async () => {
  const { url, replicas, accessLog } = await cluster({ items: 200, seconds: 3600 })
  const attempts = Array.from({ length: 40 }, (_, i) => (i % 2 ? find : intersect)(url, 'secret-token', numbered(10)))
  const outcomes = await Promise.all(
    attempts.map((attempt) =>
      attempt.then(
        (items) => items.length,
        ({ code }) => code,
      ),
    ),
  )
  expect(outcomes.toSorted()).toEqual([...Array(20).fill(10), ...Array(20).fill('RATE_LIMITED')])
  for (const replica of replicas) {
    expect((await failure(find(replica.url, 'secret-token', ['a']))).code).toBe('RATE_LIMITED')
    expect((await replica.report()).events.filter(({ items }) => items === 10).length).toBeGreaterThan(0)
  }
  expect(await find(url, 'other', numbered(1))).toEqual(numbered(1))
  expect([accessLog().includes('/hushset/directory'), accessLog().includes('secret-token')]).toEqual([true, false])
})

test('killing a replica under load fails no find, and gives no session a wrong answer', async () => {
  const { url, replicas } = await cluster({ items: 10_000_000, seconds: 3600 })
  const [contacts, lostSessions] = [numbered(300, 900), []]
  let isRunning = true
  const keepAsking = async (ask) => {
    while (isRunning) {
      const items = await ask(url, 'token', contacts).catch((error) =>
        ask === find ? Promise.reject(error) : void lostSessions.push(error.code),
      )
      if (items) expect(items).toEqual(contacts.slice(0, 100))
    }
  }
  const hasServed = (replica, count) =>
    vi.waitFor(async () => expect(counted(await replica.report()).length).toBeGreaterThan(count), { timeout: 25_000 })
  const killOne = async () => {
    await Promise.all(replicas.map((replica) => hasServed(replica, 10)))
    await replicas[0].kill()
    await hasServed(replicas[1], counted(await replicas[1].report()).length + 40)
  }
  await Promise.all([
    killOne().finally(() => (isRunning = false)),
    ...[find, find, find, find, intersect, intersect].map(keepAsking),
  ])
  // Only a session that was on that replica is lost.
  expect([lostSessions.length <= 2, lostSessions.filter((code) => code !== 'DISCONNECTED')]).toEqual([true, []])
})
