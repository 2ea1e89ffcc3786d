// The build writes this module: directory/worker.ts and its imports, as one classic script.

export const workerSource: string
