/** `hushset/slim`, as the `node` export condition resolves it. */

import { readFile } from 'node:fs/promises'
import type { Openers } from '../session/open.js'
import { dial } from '../transport/node-socket.js'
import { slim } from './sessions.js'
import type { Init, WasmSource } from './types.js'

export { type ErrorCode, HushsetError } from '../errors.js'

const read = (url: string | URL): Promise<WasmSource> =>
  `${url}`.startsWith('file:') ? readFile(new URL(url)) : fetch(url)

export const { init, connect, openSession, pair }: Openers & { init: Init } = slim(dial, read)
