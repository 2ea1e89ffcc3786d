/** JSON from a peer or a file. */

import { decodeText } from './engine/fields.js'
import { isObject } from './options.js'

/** Gives an empty object for anything but an object. */
export function parseJson(bytes: Uint8Array): Record<PropertyKey, unknown> {
  try {
    const value: unknown = JSON.parse(decodeText(bytes))
    return isObject(value) ? value : {}
  } catch {
    return {}
  }
}
