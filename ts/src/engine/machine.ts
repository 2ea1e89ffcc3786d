/** What this process may use. */

import { totalmem } from 'node:os'

/** The machine's memory, or the container's. */
export const machineMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity)
