/** One operation, from the caller's input to the caller's result. */

import { encodeFields, Fields } from '../engine/fields.js'
import { HushsetError } from '../errors.js'
import { readInput } from '../input/read.js'
import type { Source } from '../input/source.js'
import { REQUEST_RULES } from '../options.js'
import type { Completed, Role } from '../types.js'
import type { Connection } from './connection.js'
import { type AnyOptions, OPERATIONS, type OperationName } from './operations.js'
import { Timeline } from './timeline.js'

export interface Call {
  operation: OperationName
  role: Role
  input: Source
  options: AnyOptions
}

export async function perform(connection: Connection, call: Call): Promise<Completed> {
  const { operation, role, input, options } = call
  const timeline = new Timeline()
  const progress = (phase: string, fraction: number): void => {
    timeline.enter(phase)
    try {
      options.onProgress?.({ phase, fraction })
    } catch (cause) {
      connection.fail(new HushsetError('ABORTED', "onProgress threw. See this error's cause.", { cause }))
    }
  }
  const checkAlive = (): void => {
    if (connection.error) throw connection.error
  }
  const { pairs, returnsItems, read } = OPERATIONS[operation]
  const encodeValue = role === 'sender' ? pairs?.(options) : undefined
  const keeps = returnsItems === true && (role === 'receiver' || options.reveal === 'both')

  connection.post({ type: 'prepare', request: encodeRequest(call, connection.engine) })
  progress('input', 0)
  const post = connection.post.bind(connection)
  const originals = await connection.guard(
    readInput(input, { encodeValue, keeps, normalize: options.normalize, post, checkAlive }),
  )

  progress('handshake', 0)
  connection.onProgress = (event) => progress(event.phase, event.fraction)
  connection.post({ type: 'start' })
  const report = new Fields((await connection.next('done')).bytes)
  connection.onProgress = undefined

  const result = returnsItems && !keeps ? {} : await read(report, originals, options)
  progress('close', 1)
  return { ...result, stats: timeline.finish(report, connection.engine) }
}

function encodeRequest({ operation, role, options }: Call, engine: string): Uint8Array {
  const stated = Object.keys(REQUEST_RULES).map((name) => [name, options[name as keyof AnyOptions]])
  return encodeFields({ ...Object.fromEntries(stated), operation, role, engine, normalize: options.normalize?.name })
}
