// Programs, servers and browsers, in the installed project. Each is stopped when its test ends.

import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { delimiter, extname, join } from 'node:path'
import { promisify } from 'node:util'
import { chromium } from '@playwright/test'
import { expect, inject, onTestFinished, vi } from 'vitest'
import { buildDirectory, generateKey, serve } from '../../dist/node.js'
import { email } from '../../dist/normalize/index.js'
import { launchOptions } from '../support/browser.js'
import { freePort } from '../support/services.js'
import { USER_ENV } from './project.js'

export const places = inject('places')
export const example = (name) => join(places.app, 'examples', name)

const envWith = (env) => ({
  ...USER_ENV,
  PATH: [join(places.tools, 'node_modules', '.bin'), USER_ENV.PATH].join(delimiter),
  ...env,
})

/** Gives all that it printed, having succeeded. */
export async function run(cwd, line, env) {
  const [program, ...args] = Array.isArray(line) ? line : line.split(' ')
  const { stdout, stderr } = await promisify(execFile)(program, args, {
    cwd,
    env: envWith(env),
    maxBuffer: 1 << 26,
  }).catch((error) => expect.fail(`${error.message}\n${error.stdout}`))
  return { stdout, stderr, all: stdout + stderr }
}

/** Starts a server on a free port, which it finds in PORT or in place of `{port}`. */
export async function launch(cwd, line, env) {
  const port = await freePort()
  const [program, ...args] = line.replace('{port}', port).split(' ')
  const child = spawn(program, args, { cwd, env: envWith({ ...env, PORT: `${port}` }), detached: true })
  let said = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text))
  onTestFinished(() => child.exitCode === null && void process.kill(-child.pid, 'SIGKILL'))
  const url = `http://127.0.0.1:${port}`
  await vi.waitFor(() => fetch(url).catch(() => expect.fail(said)), { timeout: 120_000, interval: 200 })
  return { url, port, said: () => said }
}

const TYPES = { '.js': 'text/javascript', '.wasm': 'application/wasm' }

/** Serves a page that runs `script` from `folder`, and at /match a party and a directory that hold two addresses. */
export async function site(folder, script, headers = {}) {
  const server = createServer((request, response) => {
    const path = join(folder, new URL(request.url, 'http://localhost').pathname)
    const page = `<!doctype html><meta charset="utf-8"><script type="module" src="/${script}"></script><output>…</output>`
    if (request.url === '/') response.writeHead(200, { ...headers, 'content-type': 'text/html' }).end(page)
    else if (!existsSync(path)) response.writeHead(404).end()
    else response.writeHead(200, { ...headers, 'content-type': TYPES[extname(path)] }).end(readFileSync(path))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const users = ['ann@example.com', 'bo@example.com']
  const directory = await buildDirectory(users, { key: generateKey(), normalize: email })
  const party = await serve({ server, path: '/match', directory }, (session) =>
    session.intersect(users, { normalize: email }),
  )
  onTestFinished(async () => {
    await party.close({ graceMs: 0 })
    server.close().closeAllConnections()
  })
  return `http://127.0.0.1:${server.address().port}`
}

export async function openBrowser() {
  // With no network, two tabs reach each other only by loopback.
  const args = [
    ...launchOptions.args,
    '--allow-loopback-in-peer-connection',
    '--disable-features=WebRtcHideLocalIpsWithMdns',
  ]
  const browser = await chromium.launch({ ...launchOptions, args })
  onTestFinished(() => browser.close())
  return await browser.newContext()
}

/** Gives a function from a page's URL to its result. Playwright cannot drive a stock Firefox, and Puppeteer can. */
export async function openFirefox() {
  const puppeteer = createRequire(join(places.tools, 'package.json'))('puppeteer-core')
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.HUSHSET_FIREFOX,
    timeout: 120_000,
  })
  onTestFinished(() => browser.close())
  return async (url) => {
    const page = await browser.newPage()
    await page.goto(url)
    const read = async () =>
      (await page.$eval('output', (output) => output.textContent)).replace('…', '') || expect.fail('No result.')
    return await vi.waitFor(read, { timeout: 60_000 })
  }
}

/** Opens a tab, and counts the Workers that it starts and the errors that it logs. */
export async function openTab(url, context) {
  const [page, seen] = [await (context ?? (await openBrowser())).newPage(), { workers: 0, errors: [] }]
  page.on('worker', () => seen.workers++).on('pageerror', (error) => seen.errors.push(error.message))
  page.on(
    'console',
    (message) =>
      message.type() === 'error' && !message.location().url.endsWith('favicon.ico') && seen.errors.push(message.text()),
  )
  await page.goto(url, { timeout: 120_000 })
  const shown = async () => {
    const read = async () => {
      const text = await page.locator('output').textContent()
      return /^(…|open this)/.test(text) ? expect.fail(`No result. ${seen.errors}`) : text
    }
    return await vi.waitFor(read, { timeout: 60_000 })
  }
  return { page, seen, shown }
}
