/** Fetches the homomorphic module when it is first needed. */

import type { Helper } from '../engine/helpers.js'
import type { Desk } from '../engine/types.js'
import { wrap } from '../errors.js'

export async function openInlineDesk(start: (source: string) => Helper): Promise<Desk> {
  const { inlineDesks } = await import('./inline.js').catch((error) => {
    throw wrap(error, 'DISCONNECTED', "Could not load the script for fhe. See this error's cause.")
  })
  return (await inlineDesks(start))()
}
