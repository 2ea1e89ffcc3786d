/** Makes a WebAssembly module small, since every page downloads it. */

import { readFileSync, writeFileSync } from 'node:fs'
import { nodeTool, run, stop } from './shell.js'

/** Rust's functions that report a panic, and never return. */
const PANICS =
  /^(core::(panicking::|slice::.*_fail$|str::slice_error_fail|(option|result)::(unwrap|expect)_failed|cell::panic_)|alloc::(raw_vec::(handle_error|capacity_overflow)|alloc::handle_alloc_error)|bytemuck::internal::something_went_wrong)/

/**
 * In WebAssembly a panic ends as a trap, and its message goes nowhere. Trapping at once lets the optimiser
 * drop the messages' arguments. Every check stays.
 * @param {Uint8Array} wasm
 * @returns {Promise<Uint8Array>}
 */
async function trapAtOnce(wasm) {
  const { default: binaryen } = await import('binaryen')
  const module = binaryen.readBinary(wasm)
  const functions = Array.from({ length: module.getNumFunctions() }, (_, index) => module.getFunctionByIndex(index))
  const panics = functions.filter((entry) => PANICS.test(binaryen.getFunctionInfo(entry).name.replace(/\[\w+\]/g, '')))
  if (panics.length === 0) stop("Rust's names for panics have changed. Update PANICS in scripts/lib/shrink.js.")
  for (const panic of panics) Reflect.get(binaryen, 'Function').setBody(panic, module.unreachable())
  binaryen.setDebugInfo(true)
  return module.emitBinary()
}

/** The names of source files, which only those messages would have read. */
const SOURCE_PATHS = /(?:\/rustc\/[0-9a-f]{40}|rust\/(?:core|kernels|fhe)\/src)\/[\w/]+\.rs\0/g

/**
 * @param {Uint8Array} wasm
 * @returns {Buffer} of the same length, so that no address moves
 */
function blankPaths(wasm) {
  const text = Buffer.from(wasm).toString('latin1')
  return Buffer.from(
    text.replace(SOURCE_PATHS, (path) => '\0'.repeat(path.length)),
    'latin1',
  )
}

/**
 * Writes the optimised module, and beside it the same with `.gz`.
 * @param {string} source
 * @param {string} destination
 * @param {boolean} keepsNames for a profiler
 */
export async function shrink(source, destination, keepsNames) {
  writeFileSync(destination, blankPaths(await trapAtOnce(readFileSync(source))))
  // Hot loops stay in functions of their own, since V8 switches to optimised code only at a call.
  const passes = [
    '-O3',
    '--one-caller-inline-max-function-size=40',
    // Like code then lies together, within gzip's window.
    '--reorder-functions-by-name',
    keepsNames ? '--debuginfo' : '--strip-debug',
    '--strip-producers',
  ]
  run([...nodeTool('binaryen/bin/wasm-opt'), ...passes, destination, '-o', destination])
  const { gzipAsync } = await import('@gfx/zopfli')
  writeFileSync(`${destination}.gz`, await gzipAsync(readFileSync(destination), { numiterations: 10 }))
}
