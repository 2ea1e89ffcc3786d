// Real Redis, nginx and server processes on loopback. Each is killed when its test ends.

import { fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { temporaryFolder } from './files.js'

export async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** Gives the function that kills it, and waits for its end. */
export function owned(child) {
  const ended = once(child, 'exit')
  const kill = (signal = 'SIGKILL') => {
    child.kill(signal)
    return ended
  }
  onTestFinished(() => kill())
  return kill
}

async function launch(port, program, args) {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'] })
  await once(child, 'spawn')
  const kill = owned(child)
  const knock = async () => {
    const socket = connect(port, '127.0.0.1')
    await once(socket, 'connect').finally(() => socket.destroy())
  }
  await vi.waitFor(knock, { timeout: 20_000 })
  return { child, kill }
}

export async function startRedis(givenPort) {
  const port = givenPort ?? (await freePort())
  const args = ['--port', port, '--bind', '127.0.0.1', '--save', '', '--dir', temporaryFolder()]
  return { port, url: `redis://127.0.0.1:${port}`, ...(await launch(port, 'redis-server', args)) }
}

/** Runs the configuration that the deployment page gives, without its TLS, in front of these servers. */
export async function startNginx(urls) {
  const [port, folder, hosts] = [await freePort(), temporaryFolder(), urls.map((url) => new URL(url).host)]
  const site = readFileSync(new URL('../../docs/deployment.md', import.meta.url), 'utf8')
    .match(/```nginx\n([^`]+)/)[1]
    .replace(/listen 443 ssl/, `listen 127.0.0.1:${port}`)
    .replace(/ssl_certificate.*/g, '')
    .replace(/10\.0\.0\.\d+:8080/g, () => hosts.shift())
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${folder}/${name};`,
  )
  // Started by root, it looks for a group named nobody, which not every system has.
  const user = process.getuid() === 0 ? 'user root;' : ''
  const head = `${user} daemon off; master_process off; pid ${folder}/pid; events { worker_connections 2048; }`
  writeFileSync(join(folder, 'nginx.conf'), `${head} http { access_log ${folder}/log; ${temporary.join('')} ${site} }`)
  chmodSync(folder, 0o755)
  await launch(port, 'nginx', ['-p', folder, '-c', join(folder, 'nginx.conf'), '-e', join(folder, 'errors')])
  return { url: `http://127.0.0.1:${port}/hushset`, accessLog: () => readFileSync(join(folder, 'log'), 'utf8') }
}

/** A server in a process of its own. replica.js says what `settings` holds, and what `report` gives. */
export async function startReplica(settings) {
  const child = fork(new URL('replica.js', import.meta.url), [JSON.stringify(settings)], { execArgv: ['--expose-gc'] })
  const kill = owned(child)
  const [{ url }] = await once(child, 'message')
  return { url, kill, report: async () => child.send('report') && (await once(child, 'message'))[0] }
}
