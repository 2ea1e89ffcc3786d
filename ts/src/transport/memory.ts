/** Two transports joined in memory. Both must be listened to before either is written. */

import type { Listener, Transport } from './types.js'

export function joinedTransports(): [Transport, Transport] {
  const listeners: Array<Listener | undefined> = []
  const end = (side: 0 | 1): Transport => ({
    listen: (listener) => {
      listeners[side] = listener
    },
    write: (bytes) => listeners[1 - side]?.onBytes(bytes, false),
    backlog: () => 0,
    close: async () => listeners[1 - side]?.onEnd(),
  })
  return [end(0), end(1)]
}
