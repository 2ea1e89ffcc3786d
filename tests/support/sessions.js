// Ways to set two Node parties against each other. Everything is closed when its test ends.

import { connect, HushsetError, openSession, pair } from 'hushset'
import { serve } from 'hushset/node'
import { expect, onTestFinished } from 'vitest'

export const ENGINES = ['native', 'wasm']
export const PAIRINGS = ENGINES.flatMap((receiver) => ENGINES.map((sender) => [receiver, sender]))

export function closedAfterTest(resource) {
  onTestFinished(async () => {
    await resource.close({ graceMs: 0 })
  })
  return resource
}

export async function served(options, handler) {
  return closedAfterTest(await serve({ onError() {}, ...options }, handler))
}

export async function inMemory(options) {
  return (await pair(options)).map(closedAfterTest)
}

/** A client's session and the server's, over a real WebSocket. `route` may put something between. */
export async function overSocket(clientOptions = {}, serverOptions = {}, route = (url) => url) {
  let accept
  const accepted = new Promise((resolve) => (accept = resolve))
  const server = await served(serverOptions, (session) => new Promise(() => accept(session)))
  return [closedAfterTest(await connect(await route(server.url), clientOptions)), await accepted]
}

/** Two sessions over web streams. `transformer(side)` handles what that side writes. */
export function overStreams(transformer = () => ({}), options = {}) {
  const wires = [0, 1].map((side) => new TransformStream(transformer(side)))
  const open = (role, side) =>
    openSession({ writable: wires[side].writable, readable: wires[1 - side].readable }, { role, ...options })
  return Promise.all(['receiver', 'sender'].map(async (role, side) => closedAfterTest(await open(role, side))))
}

/** Starts one operation on both sessions, and gives both promises. */
export function onBoth(sessions, operation, inputs, options, senderOptions = options) {
  return sessions.map((session, side) => session[operation](inputs[side], side === 0 ? options : senderOptions))
}

export async function failure(promise) {
  const error = await promise.then(
    () => expect.unreachable('it should have failed'),
    (thrown) => thrown,
  )
  expect(error).toBeInstanceOf(HushsetError)
  return error
}

export const failures = (promises) => Promise.all(promises.map(failure))
export const codes = async (promises) => (await failures(promises)).map((error) => error.code)

export async function expectNextSessionWorks(engine) {
  const sessions = await pair({ engine })
  const [result] = await Promise.all(onBoth(sessions, 'intersect', [['a', 'b'], ['b']]))
  await Promise.all(sessions.map((session) => session.close()))
  expect(result.items).toEqual(['b'])
}
