/** The script of a Worker that does a directory's jobs. */

import { instantiate } from '../embedded/directory/glue.js'
import { becomeHelper, refuseMessage } from '../engine/helpers.js'

self.onmessageerror = refuseMessage
self.onmessage = ({ data }: MessageEvent<{ helperModule: WebAssembly.Module }>): void =>
  becomeHelper(instantiate(data.helperModule))
