/** `hushset/discovery`, as the `node` export condition resolves it. */

import { openWorkshop } from './directory/workshop-node.js'
import { type OpenDirectory, opener } from './discovery/remote.js'
import { nodeDesks } from './fhe/node-desks.js'

export type * from './discovery/types.js'
export { type ErrorCode, HushsetError } from './errors.js'

export const openDirectory: OpenDirectory = opener(async (options) => ({
  workshop: await openWorkshop(options),
  openDesk: nodeDesks(options.engine),
}))
