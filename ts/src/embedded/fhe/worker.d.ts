// The build writes this module: fhe/worker.ts and its imports, as one classic script.

export const workerSource: string
