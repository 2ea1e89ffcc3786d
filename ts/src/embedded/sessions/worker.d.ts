// The build writes this module: engine/worker.ts and its imports, as one classic script.

export const workerSource: string
