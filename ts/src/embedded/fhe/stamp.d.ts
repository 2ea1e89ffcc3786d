// The build writes this module: the name of an empty section that marks the exported .wasm file as this build's.

export const stamp: string
