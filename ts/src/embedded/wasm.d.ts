// The build writes this module.

export const wasmBase64: string
