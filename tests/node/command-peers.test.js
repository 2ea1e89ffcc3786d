// The command in two processes, and against programs that use the library.

import { appendFileSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { connect } from '../../dist/index.node.js'
import { text } from '../../dist/normalize/index.js'
import { hushset, lines, numbered, printed, refusal, start } from '../support/command.js'
import { folderWith, makeCertificate, temporaryFolder } from '../support/files.js'
import { freePort } from '../support/services.js'
import { failure, served } from '../support/sessions.js'

const TLS = '--tls-cert cert.pem --tls-key key.pem --token-file token'
const TRUST = '--tls-ca cert.pem --token-file token'
const SMALL = { a: lines('id,note', 'x,1', 'y,2'), b: lines('id,fee,tax', 'y,1.25,2', 'z,1,1') }

function securedFolder(files) {
  const folder = folderWith({ ...files, token: 'correct horse\n' })
  makeCertificate(folder)
  return folder
}

/** Starts the listener on `b`, then the other on `a`. */
async function startBoth(folder, listening, connecting = listening, options = {}) {
  const listener = start(folder, `${listening} b --key id --listen 0 ${TLS}`, options)
  return [start(folder, `${connecting} a --key id --connect ${await listener.url()} ${TRUST}`, options), listener]
}

const bothEnd = async (...call) => await Promise.all((await startBoth(...call)).map(({ ended }) => ended))

test('over TLS, the party that connects may start first, and only it learns the result', async () => {
  const [folder, port] = [securedFolder(SMALL), await freePort()]
  const env = { HUSHSET_TOKEN: 'correct horse' }
  const first = start(folder, `intersect a --key id --connect wss://127.0.0.1:${port} --tls-ca cert.pem`, { env })
  await first.said(/Waiting for the peer/)
  const listener = await hushset(folder, `intersect b --key id --listen ${port} ${TLS}`)
  expect(listener).toMatchObject({ status: 0, stdout: '', stderr: expect.not.stringContaining('matched') })
  expect(await first.ended).toMatchObject({ status: 0, stdout: 'id,note\ny,2\n' })
})

test('a listener turns away a wrong token, a stranger to its certificate and a web page, and goes on waiting', async () => {
  const folder = securedFolder(SMALL)
  const listener = start(folder, `cardinality b --key id --listen 0 ${TLS}`)
  const url = await listener.url()
  const line = `cardinality a --key id --connect ${url}`
  expect(await hushset(folder, `${line} --tls-ca cert.pem`, { env: { HUSHSET_TOKEN: 'wrong' } })).toMatchObject({
    status: 4,
    stdout: '',
  })
  expect(await hushset(folder, `${line} --token-file token`)).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('--tls-ca'),
  })
  new WebSocket(url, { origin: 'https://example.com', ca: readFileSync(join(folder, 'cert.pem')) })
  await listener.said(/token is wrong[\s\S]*web page/)
  expect(await printed(folder, `${line} ${TRUST}`)).toBe('1\n')
  expect((await listener.ended).status).toBe(0)
})

test("the receiver takes the sender's scale and columns, unless it insists on others", async () => {
  const folder = securedFolder(SMALL)
  const sender = 'sum --value fee,tax --reveal both'
  const outputs = async (...lines) => (await bothEnd(folder, ...lines)).map(({ status, stdout }) => [status, stdout])
  expect(await outputs(sender, 'sum --reveal both')).toEqual(Array(2).fill([0, 'size,fee,tax\n1,1.25,2.00\n']))
  expect((await outputs(sender, 'sum --reveal both --scale 3'))[0]).toEqual([0, 'size,fee,tax\n1,1.250,2.000\n'])
  expect(await outputs(`${sender} --scale 2`, 'sum --reveal both --scale 3')).toEqual(Array(2).fill([4, '']))
})

test('parties that disagree are both told on what', async () => {
  for (const ended of await bothEnd(securedFolder(SMALL), 'intersect', 'intersect --normalize none')) {
    expect(ended).toMatchObject({ status: 4, stdout: '', stderr: expect.stringContaining('disagree on normalize') })
  }
})

test('private ids agree on the common row, and shares open to the common key', async () => {
  const folder = securedFolder(SMALL)
  const cells = ({ stdout }) =>
    stdout
      .trim()
      .split('\n')
      .slice(1)
      .map((row) => row.split(','))
  const [[x, y], [theirY, z]] = (await bothEnd(folder, 'private-id', 'privateId --universe all')).map(cells)
  expect([y, theirY[0]]).toEqual([[expect.stringMatching(/^[0-9a-f]{32}$/), 'y', '2'], y[0]])
  expect(readFileSync(join(folder, 'all'), 'utf8')).toBe(lines('hushset_id', ...[x[0], y[0], z[0]].sort()))
  const [mine, theirs] = (await bothEnd(folder, 'shares')).map((ended) =>
    cells(ended).map(([hex]) => Number.parseInt(hex, 16)),
  )
  expect(mine.map((share, index) => share ^ theirs[index]).sort()).toEqual([0, 'y'.charCodeAt(0)])
})

const LARGE = { a: numbered(0, 300_000), b: numbered(1000, 300_000) }
// Curve work on so many rows lasts long enough to be cut short.
const SLOW = 'union --reveal both --out result'

test.each([
  [0, 'SIGKILL', 'The connection closed'],
  [1, 'SIGKILL', 'The connection closed'],
  [0, 'SIGINT', 'The peer'],
  [1, 'SIGTERM', 'The peer'],
])('when party %i gets %s, the other says so, and no output is left', async (side, signal, cause) => {
  const folder = securedFolder(LARGE)
  const before = readdirSync(folder)
  const parties = await startBoth(folder, SLOW)
  await parties[1].said(/has connected/)
  await parties[side].kill(signal)
  expect(await parties[1 - side].ended).toMatchObject({
    status: 3,
    stdout: '',
    stderr: expect.stringContaining(`error: ${cause}`),
  })
  expect((await parties[side].ended).status).toBe({ SIGKILL: null, SIGINT: 130, SIGTERM: 143 }[signal])
  expect(readdirSync(folder)).toEqual(before)
})

test('Ctrl-C while the result is written leaves none of it', async () => {
  const folder = folderWith({ a: `id,note\n${`k,${'x'.repeat(40)}\n`.repeat(1_400_000)}`, b: 'id\nk\n' })
  const party = start(folder, 'intersect a b --key id --out result')
  const draft = await vi.waitFor(() => readdirSync(folder).find((name) => name.startsWith('.')) ?? expect.fail(), {
    timeout: 30_000,
    interval: 2,
  })
  expect(statSync(join(folder, draft)).mode & 0o777).toBe(0o700)
  await party.kill('SIGINT')
  expect([(await party.ended).status, readdirSync(folder)]).toEqual([130, ['a', 'b']])
})

test('a large standard input is kept in a file that has no name', async () => {
  const TMPDIR = temporaryFolder()
  const input = `id,note\n${`k,${'x'.repeat(1000)}\n`.repeat(60_000)}y,last\n`
  const folder = folderWith(SMALL)
  const listener = start(folder, 'intersect - --key id --role receiver --listen 0', { input, env: { TMPDIR } })
  const url = await listener.url()
  expect(readdirSync(TMPDIR)).toEqual([])
  if (process.platform === 'linux') {
    const files = readdirSync(`/proc/${listener.child.pid}/fd`).map(
      (number) => `/proc/${listener.child.pid}/fd/${number}`,
    )
    expect(
      files.filter((path) => readlinkSync(path).startsWith(TMPDIR)).map((path) => statSync(path).mode & 0o777),
    ).toEqual([0o600])
  }
  await printed(folder, `intersect b --key id --role sender --connect ${url}`)
  expect((await listener.ended).stdout).toBe('id,note\ny,last\n')
})

test('a file that changes during the run gives no rows', async () => {
  const folder = folderWith(SMALL)
  const listener = start(folder, 'intersect a --key id --role receiver --listen 0 --out result')
  const url = await listener.url()
  appendFileSync(join(folder, 'a'), 'w,3\n')
  await printed(folder, `intersect b --key id --role sender --connect ${url}`)
  expect(await listener.ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('a: It changed during the run'),
  })
  expect(readdirSync(folder)).toEqual(['a', 'b'])
})

test('with nobody there, it gives up when told to', async () => {
  const ended = await hushset(SMALL, `intersect a --key id --connect ws://127.0.0.1:${await freePort()} --wait-ms 300`)
  expect(ended).toMatchObject({ status: 3, stderr: expect.stringContaining('Nobody answered') })
})

test('a program that uses the library can be the peer, on either side', async () => {
  const { url } = await served({}, (session) => session.lookup([['y', 'found']], { normalize: text }))
  expect(await printed(SMALL, `lookup a --key id --connect ${url}`)).toBe('id,note,value\ny,2,found\n')
  const listener = start(folderWith(SMALL), 'sum b --key id --value fee --listen 0')
  const session = await connect(await listener.url())
  expect((await session.sum(['y'], { normalize: text, scale: 2 })).sum).toBe(125n)
  expect([(await listener.ended).status, (await failure(session.sum([]))).code]).toEqual([0, 'DISCONNECTED'])
})

test('a directory is built, served over TLS, searched, updated and loaded again', async () => {
  const folder = securedFolder({
    users: lines('email,handle', 'a@example.com,=a', 'b@example.com,b'),
    joined: lines('email,handle', 'C@example.com,c'),
    'left.txt': 'b@example.com\n',
    mine: lines('who,email', 'A,A@example.com', 'B,b@example.com', 'C,c@example.com'),
  })
  const built = JSON.parse(
    await printed(
      folder,
      'directory build users --key email --value handle --normalize email --key-file secret --out saved --json',
    ),
  )
  expect([built.size, statSync(join(folder, 'secret')).mode & 0o777]).toEqual([2, 0o600])
  const server = start(folder, `directory serve saved --key-file secret --listen 0 ${TLS} --quota 7/1000`)
  const line = `directory find mine --key email --connect ${await server.url()} --tls-ca cert.pem`
  const find = `${line} --token-file token --normalize email --public-key ${built.publicKey}`
  expect(await printed(folder, find)).toBe(lines('who,email,label', "A,A@example.com,'=a", 'B,b@example.com,b'))

  await printed(
    folder,
    'directory update saved --key-file secret --add joined --remove left.txt --key email --value handle',
  )
  server.child.kill('SIGHUP')
  await server.said(/Loaded saved again/)
  expect(JSON.parse(await printed(folder, `${find} --json`))).toMatchObject({ indices: [0, 2], labels: ['=a', 'c'] })
  for (const [refused, cause] of [
    [find, 'quota'],
    [`${line} --normalize email`, 'Check the token'],
    [`${line} --token-file token`, 'normalisers differ'],
  ]) {
    expect(await hushset(folder, refused)).toMatchObject({ status: 4, stderr: expect.stringContaining(cause) })
  }
  expect(await refusal(folder, 'directory build users --key email --key-file secret --out secret')).toContain(
    'would overwrite',
  )
  expect(await refusal(folder, 'directory update saved --key-file token --compact')).toContain(
    "does not hold a directory's key",
  )
  await server.kill('SIGTERM')
  expect((await server.ended).status).toBe(0)
})
