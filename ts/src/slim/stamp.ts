/** The exported files are copied by hand, and so can outlive their version. A stamp in each keeps them together. */

export function hasStamp(module: WebAssembly.Module, stamp: string): boolean {
  return WebAssembly.Module.customSections(module, stamp).length > 0
}

/** Makes a Worker's script fail on a module of another build. Its starter then does the work itself. */
export function guardWorker(stamp: string): void {
  addEventListener('message', (event) => {
    const module = event.data.module ?? event.data.helperModule
    if (!module || hasStamp(module, stamp)) return
    event.stopImmediatePropagation()
    console.warn("Hushset's worker script is from another version, so the work runs on the main thread. Copy it again.")
    throw new Error('the script is stale')
  })
}
