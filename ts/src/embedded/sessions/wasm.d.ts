// The build writes this module. The bytes are gzipped first, since base64 hides their patterns from a
// web server's compression.

export const wasmBase64: string
