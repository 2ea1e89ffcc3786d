// The build writes this module, as it does that of sessions.

export const wasmBase64: string
