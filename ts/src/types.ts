/** The public types of sessions and their operations. */

export type * from './types/basics.js'
export type * from './types/options.js'
export type * from './types/results.js'
export type * from './types/session.js'
