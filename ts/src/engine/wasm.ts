/** The WebAssembly module, compiled from its inline copy on first use. */

import { wasmBase64 } from '../embedded/wasm.js'
import { HushsetError } from '../errors.js'

let compiled: Promise<WebAssembly.Module> | undefined

async function compile(): Promise<WebAssembly.Module> {
  const binary = atob(wasmBase64)
  const bytes = new Uint8Array(binary.length)
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index)
  try {
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))
    return await WebAssembly.compile(await new Response(inflated).arrayBuffer())
  } catch (cause) {
    compiled = undefined
    const message = "Hushset needs WebAssembly with SIMD, and a content security policy that allows 'wasm-unsafe-eval'."
    throw new HushsetError('UNSUPPORTED', message, { cause })
  }
}

export function wasmModule(): Promise<WebAssembly.Module> {
  compiled ??= compile()
  return compiled
}
