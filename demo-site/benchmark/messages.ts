/** What the benchmark's Worker tells the page. The page sends it only a size. */

export const METHOD_NAMES = ['hushset', 'hash', 'set'] as const
export const ROUNDS = 3

export type MethodName = (typeof METHOD_NAMES)[number]

export interface Score {
  method: MethodName
  /** The median of the rounds. */
  ms: number
  bytes: number | undefined
}

export type Message =
  | { type: 'progress'; round: number; fraction: number }
  | { type: 'done'; scores: Score[] }
  | { type: 'failed'; message: string }
