/** What differs between the operations on this side of the core. */

import type { Fields } from '../engine/fields.js'
import { amountEncoder } from '../input/amounts.js'
import type { Originals, ReadPlan } from '../input/read.js'
import type { PaddedOptions, SumOptions } from '../types.js'
import { readIds, readMatches, readSize, readSums, unpack } from './results.js'

/** Options as they arrive, before the core has said which its operation takes. */
export type AnyOptions = Omit<PaddedOptions, 'reveal' | 'protocol'> &
  Omit<SumOptions, 'protocol'> & { protocol?: string | undefined }

interface Shape {
  /** Present if the sender's input is pairs. */
  pairs?(options: AnyOptions): ReadPlan['encodeValue']
  /** Whether the result has the caller's own items, in which case a party gets all of it or none. */
  returnsItems?: true
  read(report: Fields, originals: Originals, options: AnyOptions): Promise<object>
}

export type OperationName = 'intersect' | 'lookup' | 'cardinality' | 'sum' | 'union' | 'privateId' | 'shares'

export const OPERATIONS: Record<OperationName, Shape> = {
  intersect: { returnsItems: true, read: (report, { items }) => readMatches(report, items) },
  lookup: {
    pairs: () => (value) => value,
    returnsItems: true,
    async read(report, { items, values }) {
      // The sender's values are its own, and the receiver's come in the report.
      const found = report.has('lengths') ? await unpack(report) : (await readMatches(report, values)).items
      return { ...(await readMatches(report, items)), values: found }
    },
  },
  cardinality: { read: async (report) => readSize(report) },
  sum: {
    pairs: ({ columns }) => amountEncoder(columns),
    read: async (report, _, { columns }) => ({ ...readSums(report, columns !== undefined), ...readSize(report) }),
  },
  union: {
    returnsItems: true,
    read: async (report, { items }) => ({
      items: (await readMatches(report, items)).items.concat(await unpack(report)),
    }),
  },
  privateId: { read: readIds },
  shares: { read: async (report) => ({ shares: await unpack(report), ...readSize(report) }) },
}
