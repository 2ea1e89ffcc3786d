/** A WebAssembly module, compiled from its inline copy on first use. */

import { HushsetError } from '../errors.js'

const compiled = new Map<string, Promise<WebAssembly.Module>>()

async function compile(wasmBase64: string): Promise<WebAssembly.Module> {
  const binary = atob(wasmBase64)
  const bytes = new Uint8Array(binary.length)
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index)
  try {
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))
    return await WebAssembly.compile(await new Response(inflated).arrayBuffer())
  } catch (cause) {
    compiled.delete(wasmBase64)
    const message = "Hushset needs WebAssembly with SIMD, and a content security policy that allows 'wasm-unsafe-eval'."
    throw new HushsetError('UNSUPPORTED', message, { cause })
  }
}

export function wasmModule(wasmBase64: string): Promise<WebAssembly.Module> {
  const module = compiled.get(wasmBase64) ?? compile(wasmBase64)
  compiled.set(wasmBase64, module)
  return module
}

/** Outside Node there is only one engine. */
export function refuseNative(choice: string | undefined): void {
  if (choice === 'native')
    throw new HushsetError('UNSUPPORTED', "The native engine runs only in Node. Use engine: 'auto'.")
}
