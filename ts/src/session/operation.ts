/** One operation, from the caller's input to the caller's result. */

import { encodeFields, Fields } from '../engine/fields.js'
import type { Engine } from '../engine/types.js'
import { type HushsetError, tellProgress } from '../errors.js'
import { type Loaded, type Originals, readInput } from '../input/read.js'
import { knownLength, type Source } from '../input/source.js'
import { REQUEST_RULES } from '../options.js'
import type { Completed, Role } from '../types.js'
import { compiledOf } from './compiled.js'
import type { Connection } from './connection.js'
import { type AnyOptions, OPERATIONS, type OperationName } from './operations.js'
import { Timeline } from './timeline.js'

export interface Terms {
  operation: OperationName
  role: Role
  options: AnyOptions
  /** Present on a server. */
  gate?: Gate | undefined
}

export interface Call extends Terms {
  input: Source
}

/** A server's say in an operation. Each promise resolves when it may go on, or rejects to refuse it. */
export interface Gate {
  /** Before any input is read. `items` is given if the input's length is known. */
  begin(items: number | undefined): Promise<void>
  /** As the input is read, with the totals so far. */
  load(items: number, bytes: number): Promise<void>
  /** Once the input is read. A peer that keeps us waiting has paid nothing, so the gate may `fail` it. */
  wait(fail: (error: HushsetError) => void): void
  /** Once the peer has announced its size, and before any item is evaluated. */
  admit(peerSize: number, memory: number): Promise<void>
  /** Whenever the operation gets further. */
  advance(): void
  end(operation: string, error: HushsetError | undefined): void
}

export async function perform(connection: Connection, call: Call): Promise<Completed> {
  const { operation, role, input, options, gate } = call
  const checkAlive = (): void => {
    if (connection.error) throw connection.error
  }
  const { pairs, returnsItems, read } = OPERATIONS[operation]
  const encodeValue = pairs?.(role, options)
  const keeps = returnsItems?.(options) === true && (role === 'receiver' || options.reveal === 'both')
  const loaded = { items: 0, bytes: 0 }
  const post = (batch: Loaded): void => {
    if (batch.type === 'items') loaded.items += batch.lengths.length
    loaded.bytes += batch.bytes.length
    connection.post(batch)
  }
  const pace = gate && (() => gate.load(Math.max(loaded.items, options.padTo ?? 0), loaded.bytes))
  const load = async (): Promise<Originals> => {
    if (gate) await gate.begin(knownLength(input))
    return await readInput(input, { encodeValue, keeps, normalize: options.normalize, post, checkAlive, pace })
  }
  return await exchange(connection, call, load, (report, originals) => read(report, originals, options))
}

/** Runs the core. `load` posts the input to the connection, and `read` makes the result from the core's report. */
export async function exchange<Kept, Result>(
  connection: Connection,
  call: Terms,
  load: () => Promise<Kept>,
  read: (report: Fields, kept: Kept) => Promise<Result>,
): Promise<Result & Completed> {
  const [{ options, gate }, timeline] = [call, new Timeline()]
  const fail = (error: HushsetError): void => connection.fail(error)
  const progress = (phase: string, fraction: number): void => {
    timeline.enter(phase)
    gate?.advance()
    tellProgress(options.onProgress, { phase, fraction }, fail)
  }
  connection.post({ type: 'prepare', request: encodeRequest(call, connection.engine) })
  progress('input', 0)
  const kept = await connection.guard(load())

  progress('handshake', 0)
  connection.onProgress = (event) => progress(event.phase, event.fraction)
  connection.onDemand = ({ peerSize, memory }) =>
    gate?.admit(peerSize, memory).then(() => connection.post({ type: 'admit' }), fail)
  gate?.wait(fail)
  connection.post({ type: 'start' })
  const report = new Fields((await connection.next('done')).bytes)
  connection.onProgress = undefined

  const result = await read(report, kept)
  progress('close', 1)
  return { ...result, stats: timeline.finish(report, connection.engine.name) }
}

export function encodeRequest({ operation, role, options, gate }: Terms, engine: Engine): Uint8Array {
  // No valid value is this long, and the core will say so.
  const stated = Object.keys(REQUEST_RULES).map((name) => [
    name,
    options[name as keyof AnyOptions]?.toString().slice(0, 256),
  ])
  return encodeFields({
    ...Object.fromEntries(stated),
    operation,
    role,
    engine: engine.name,
    hasDesk: engine.openDesk && 'true',
    circuit: compiledOf(options.circuit)?.program,
    normalize: options.normalize?.name,
    gated: gate && 'true',
  })
}
