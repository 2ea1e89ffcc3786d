/** What all desks share. */

import { encodeFields, Fields, type FieldValues, resultOf } from '../engine/fields.js'
import type { Desk } from '../engine/types.js'
import { wrap } from '../errors.js'

/** Gives a desk's `perform`, from a function that only carries bytes. */
export function checked(carry: (job: Uint8Array) => Promise<Uint8Array>): Desk['perform'] {
  return async (job) => {
    try {
      const result = await carry(job)
      resultOf(result)
      return result
    } catch (error) {
      throw wrap(error, 'INTERNAL', "The homomorphic engine failed. It may be out of memory. See this error's cause.")
    } finally {
      job.fill(0)
    }
  }
}

export async function have(desk: Desk, task: string, fields: FieldValues = {}): Promise<Fields> {
  return new Fields(await desk.perform(encodeFields({ task, ...fields })))
}
