/** Compiles WebAssembly, as from a module's inline copy on first use. */

import { HushsetError, wrap } from '../errors.js'

const compiled = new Map<string, Promise<WebAssembly.Module>>()

/** A module of one function, which splats a vector. */
const SIMD_PROBE = '\0asm\x01\0\0\0\x01\x05\x01`\0\x01{\x03\x02\x01\0\n\b\x01\x06\0A\0\xfd\x0f\v'

function bytesOf(binary: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(binary.length)
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index)
  return bytes
}

/** `load` gives a module that is known to be valid, so a failure is the platform's. */
export async function compile(load: () => Promise<BufferSource>): Promise<WebAssembly.Module> {
  if (!globalThis.WebAssembly?.validate(bytesOf(SIMD_PROBE))) {
    throw new HushsetError(
      'UNSUPPORTED',
      'Hushset needs WebAssembly with SIMD, which this browser or CPU lacks or has turned off.',
    )
  }
  try {
    return await WebAssembly.compile(await load())
  } catch (cause) {
    const advice =
      "Allow 'wasm-unsafe-eval' in the content security policy, or on an edge runtime give hushset/slim a module."
    throw wrap(cause, 'UNSUPPORTED', `WebAssembly could not be compiled here. ${advice}`)
  }
}

function inflate(base64: string): Promise<ArrayBuffer> {
  return new Response(
    new Blob([bytesOf(atob(base64))]).stream().pipeThrough(new DecompressionStream('gzip')),
  ).arrayBuffer()
}

export function wasmModule(wasmBase64: string): Promise<WebAssembly.Module> {
  const module = compiled.get(wasmBase64) ?? compile(() => inflate(wasmBase64))
  compiled.set(wasmBase64, module)
  module.catch(() => compiled.delete(wasmBase64))
  return module
}

/** Outside Node there is only one engine. */
export function refuseNative(choice: string | undefined): void {
  if (choice === 'native')
    throw new HushsetError('UNSUPPORTED', "The native engine runs only in Node. Use engine: 'auto'.")
}
