// The build writes this module, as it does that of sessions.

export function instantiate(module: WebAssembly.Module): { performJob(job: Uint8Array): Uint8Array }
