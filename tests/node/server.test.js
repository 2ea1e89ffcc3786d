import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { connect } from 'hushset'
import { serve } from 'hushset/node'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { makeCertificate, temporaryFolder } from '../support/files.js'
import { closedAfterTest, codes, failure, served } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const offerA = (session) => session.intersect(['a'])

async function ask(url, options, items = ['a', 'b']) {
  return (await closedAfterTest(await connect(url, options)).intersect(items)).items
}

test('it listens on loopback, and takes ws and http URLs', async () => {
  const { url } = await served({}, offerA)
  expect(url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+$/)
  expect([await ask(url), await ask(new URL(url.replace('ws', 'http')))]).toEqual([['a'], ['a']])
  expect((await fetch(url.replace('ws', 'http'))).status).toBe(426)
})

test('concurrent clients each get their own answer', async () => {
  const list = numbered(3000)
  const { url } = await served({}, (session) => session.intersect(list))
  const answers = await Promise.all(list.slice(0, 25).map((item) => ask(url, {}, ['other', item])))
  expect(answers.flat()).toEqual(list.slice(0, 25))
})

test('the server can be the receiver', async () => {
  const learned = []
  const { url } = await served({ role: 'receiver' }, async (session) => learned.push(...(await offerA(session)).items))
  expect(await ask(url, { role: 'sender' })).toBeUndefined()
  await vi.waitFor(() => expect(learned).toEqual(['a']))
})

test('one handler can offer several operations, and the session closes when it settles', async () => {
  const proposals = []
  const { url } = await served({}, async (session) => {
    for (let turn = 0; turn < 3; turn++) {
      proposals.push(await session.proposal(), await session.proposal())
      await (proposals.at(-1).operation === 'lookup' ? session.lookup([['a', `${turn}`]]) : offerA(session))
    }
  })
  const session = await connect(url)
  const results = [await session.lookup(['a']), await session.intersect(['a']), await session.lookup(['a'])]
  expect(results.map(({ values }) => values)).toEqual([['0'], undefined, ['2']])
  expect(proposals).toEqual(['lookup', 'intersect', 'lookup'].flatMap((operation) => [{ operation }, { operation }]))
  expect((await failure(session.intersect(['a']))).code).toBe('DISCONNECTED')
})

test("a handler's error reaches onError and never the client", async () => {
  const [cause, onError] = [new Error('database password'), vi.fn()]
  const { url } = await served({ onError }, (session, request) =>
    request.url === '/bad' ? Promise.reject(cause) : offerA(session),
  )
  const error = await failure(ask(`${url}/bad`))
  expect([error.code, error.message.includes('password'), await ask(url)]).toEqual(['ABORTED', false, ['a']])
  expect(onError.mock.calls.map(([{ code, cause }]) => [code, cause])).toEqual([['INTERNAL', cause]])
})

test('a handler that does not await its operation is told so, and the process lives', async () => {
  const onError = vi.fn()
  const { url } = await served({ onError }, (session) => void offerA(session))
  expect((await failure(ask(url))).code).toBe('ABORTED')
  expect(onError.mock.calls[0][0].message).toContain('await the operation')
})

test('a client that leaves cannot crash a handler with several calls, or leak its input', async () => {
  const [onError, inputs] = [vi.fn(), [Readable.from(['a']), Readable.from(['a'])]]
  const { url } = await served({ onError }, async (session) => {
    await session.proposal().catch(() => {})
    const calls = inputs.map((input) => session.intersect(input))
    await sleep(50)
    for (const call of calls) await call
  })
  await (await connect(url)).close()
  await vi.waitFor(() => expect(onError).toHaveBeenCalledOnce())
  expect(inputs.map((input) => input.destroyed)).toEqual([true, true])
})

test('a listener added to a shared server later gets every request but ours', async () => {
  const site = createServer()
  await once(site.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => site.close().closeAllConnections())
  const url = (await served({ server: site, path: '/match' }, offerA)).url.replace('ws', 'http')
  const statuses = () => Promise.all([url, `${url}/other`].map(async (address) => (await fetch(address)).status))
  expect(await statuses()).toEqual([426, 404])
  site.on('request', (_, response) => response.writeHead(200).end())
  expect(await statuses()).toEqual([426, 200])
})

test('a used-up iterator fails the second client, and is logged', async () => {
  const [iterator, log] = [['a'].values(), vi.spyOn(console, 'error').mockImplementation(() => {})]
  onTestFinished(() => log.mockRestore())
  const { url } = closedAfterTest(await serve({}, (session) => session.intersect(iterator)))
  expect([await ask(url), (await failure(ask(url))).code]).toEqual([['a'], 'ABORTED'])
  expect(log.mock.calls.map(([, text]) => text.match(/code: '(\w+)'/)[1])).toEqual(['INVALID_INPUT'])
})

test('a client that sends garbage or nothing never reaches the handler, and is dropped', async () => {
  const [handler, onError] = [vi.fn(offerA), vi.fn()]
  const { url } = await served({ timeoutMs: 1000, onError }, handler)
  const [silent, noisy] = [new WebSocket(url), new WebSocket(url).on('open', () => noisy.send('GET /'))]
  await Promise.all([once(silent, 'close'), once(noisy, 'close')])
  expect([handler.mock.calls.length, onError.mock.calls.map(([{ code }]) => code)]).toEqual([
    0,
    ['PEER_MISBEHAVED', 'TIMEOUT'],
  ])
  expect(await ask(url)).toEqual(['a'])
})

test('authorize names the account, from a token that is in no URL or header', async () => {
  const seen = []
  const authorize = async (token) => ({ good: 'account-1', truthy: true })[token]
  const { url } = await served({ authorize }, (session, request) => {
    seen.push([session.account, `${request.url} ${request.rawHeaders}`.includes('good')])
    return offerA(session)
  })
  expect([await ask(url, { token: 'good' }), await ask(url, { token: async () => 'good' })]).toEqual([['a'], ['a']])
  const refused = [undefined, 'bad', 'truthy', () => Promise.reject(new Error('offline'))].map((token) =>
    connect(url, { token }),
  )
  expect(await codes(refused)).toEqual(Array(4).fill('UNAUTHORIZED'))
  expect(seen).toEqual(Array(2).fill(['account-1', false]))
  expect((await failure(connect(url, { token: 'x'.repeat(20_000) }))).code).toBe('LIMIT_EXCEEDED')
})

test.each([
  [undefined, 'own', true],
  [undefined, 'https://other.example', false],
  [undefined, 'null', false],
  [['https://App.example:443/'], 'https://app.example', true],
  [['https://app.example'], 'http://app.example', false],
  [['https://app.example'], 'https://app.example.other.example', false],
  ['*', 'https://other.example', true],
])('with origins %j, a page from %s is let in: %s', async (origins, origin, isAllowed) => {
  const { url } = await served({ origins }, offerA)
  const socket = new WebSocket(url, { origin: origin === 'own' ? url.replace('ws', 'http') : origin })
  const [first] = await once(socket, 'message')
  socket.terminate()
  expect(first[0]).toBe(isAllowed ? 0xf8 : 0xfd)
})

test('it shares a server with other routes and sockets, and gives it back', async () => {
  const site = createServer((_, response) => response.end('page'))
  new WebSocketServer({ server: site }).on('connection', (socket) => socket.close(4000))
  await once(site.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => site.close().closeAllConnections())
  const [first, second] = [
    await served({ server: site, path: '/one' }, offerA),
    await served({ server: site, path: '/two' }, offerA),
  ]
  const isTheirs = async (url) =>
    (await once(new WebSocket(url), 'close'))[0] === 4000 &&
    (await (await fetch(url.replace('ws', 'http'))).text()) === 'page'
  expect([await ask(`${first.url}?query`), await ask(second.url), await isTheirs(`${first.url}/more`)]).toEqual([
    ['a'],
    ['a'],
    true,
  ])
  await first.close()
  expect([await isTheirs(first.url), await ask(second.url)]).toEqual([true, ['a']])
  await second.close()
  expect(await isTheirs(second.url)).toBe(true)
})

test('it serves TLS, and a client checks the certificate', async () => {
  const { key, cert } = makeCertificate(temporaryFolder())
  const { url } = await served({ tls: { key: readFileSync(key), cert: readFileSync(cert) } }, offerA)
  expect((await failure(connect(url))).message).toContain('SELF_SIGNED')
  const program = `import { connect } from 'hushset'; console.log((await (await connect('${url}')).intersect(['a'])).items[0])`
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: cert }
  expect(
    (await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', program], { env })).stdout,
  ).toBe('a\n')
})

test('closing it cancels sessions and frees the port', async () => {
  const server = await serve({}, () => new Promise(() => {}))
  const waiting = failure((await connect(server.url)).intersect(['a']))
  await server.close()
  expect([(await waiting).code, (await failure(connect(server.url))).code]).toEqual(['ABORTED', 'DISCONNECTED'])
})

test('settings that cannot work are refused', async () => {
  const port = Number(new URL((await served({}, offerA)).url).port)
  const server = createServer()
  const settings = [
    { port },
    { port: '80' },
    { server },
    { server, path: '/a', port: 1 },
    { origins: ['app.example'] },
    { authorise() {} },
  ]
  expect(await codes([serve({}), ...settings.map((options) => serve(options, offerA))])).toEqual(
    Array(7).fill('INVALID_INPUT'),
  )
})
