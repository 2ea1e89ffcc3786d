// The build writes this module: wasm-bindgen's glue, wrapped so that each call makes a new instance.

import type { Run } from '../../engine/types.js'

export function instantiate(module: WebAssembly.Module): { Run: new () => Run; performJob(job: Uint8Array): Uint8Array }
