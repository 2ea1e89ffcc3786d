/** The public types of the slim entries. */

/** A `WebAssembly.Module`, its bytes, its URL, or a response from there. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | Response | object

export interface InitOptions {
  /** Where the exported worker script is served, on the page's own origin. Without it, the work runs in slices on the calling thread. */
  workerUrl?: string | URL | undefined
  /** `hushset/assets/fhe.wasm`, without which there is no `fhe`. A URL is fetched only when it is needed. */
  fheWasm?: WasmSource | undefined
  /** As `workerUrl`, for `hushset/assets/fhe-worker.js`. Without it, `fhe` holds the calling thread for up to a second at a time. */
  fheWorkerUrl?: string | URL | undefined
}

/** Call it once, before anything else. Later calls need not wait for it. */
export type Init = (wasm: WasmSource | PromiseLike<WasmSource>, options?: InitOptions) => Promise<void>
