/** `hushset/slim`: the sessions of `hushset`, with no WebAssembly or Worker script inside. */

import type { Openers } from '../session/open.js'
import { dial } from '../transport/socket.js'
import { slim } from './sessions.js'
import type { Init } from './types.js'

export { type ErrorCode, HushsetError } from '../errors.js'
export type * from '../types.js'
export type * from './types.js'

export const { init, connect, openSession, pair }: Openers & { init: Init } = slim(dial)
