/** What differs between the operations on this side of the core. */

import type { Fields } from '../engine/fields.js'
import { amountEncoder } from '../input/amounts.js'
import type { Originals, ReadPlan } from '../input/read.js'
import type { ComputeOptions, IntersectOptions, PaddedOptions, Role, SumOptions, ThresholdOptions } from '../types.js'
import { compiledOf } from './compiled.js'
import { readIds, readMatches, readSize, readSums, unpack } from './results.js'

/** Options as they arrive, before the core has said which its operation takes. */
export type AnyOptions = Omit<
  PaddedOptions & SumOptions & Partial<IntersectOptions & ThresholdOptions & ComputeOptions>,
  'reveal' | 'protocol'
> & {
  reveal?: string | undefined
  protocol?: string | undefined
}

interface Shape {
  /** Gives nothing if this party's input is bare items. */
  pairs?(role: Role, options: AnyOptions): ReadPlan['encodeValue']
  /** Whether the result may have the caller's own items, for a party that it is revealed to. */
  returnsItems?(options: AnyOptions): boolean
  read(report: Fields, originals: Originals, options: AnyOptions): Promise<object>
}

export type OperationName =
  'intersect' | 'lookup' | 'cardinality' | 'sum' | 'union' | 'privateId' | 'shares' | 'threshold' | 'compute'

const always = (): boolean => true

export const OPERATIONS: Record<OperationName, Shape> = {
  intersect: { returnsItems: always, read: (report, { items }) => readMatches(report, items) },
  lookup: {
    pairs: (role) => (role === 'sender' ? (value) => value : undefined),
    returnsItems: always,
    async read(report, { items, values }) {
      if (!report.has('marks')) return {}
      // The sender's values are its own, and the receiver's come in the report.
      const found = report.has('lengths') ? await unpack(report) : (await readMatches(report, values)).items
      return { ...(await readMatches(report, items)), values: found }
    },
  },
  cardinality: { read: async (report) => readSize(report) },
  sum: {
    pairs: (role, { columns }) => (role === 'sender' ? amountEncoder(columns) : undefined),
    read: async (report, _, { columns }) => ({ ...readSums(report, columns !== undefined), ...readSize(report) }),
  },
  union: {
    returnsItems: always,
    async read(report, originals) {
      const { items } = await readMatches(report, originals.items)
      return items ? { items: items.concat(await unpack(report)) } : {}
    },
  },
  privateId: { read: readIds },
  shares: { read: async (report) => ({ shares: await unpack(report), ...readSize(report) }) },
  threshold: {
    returnsItems: ({ thenIntersect }) => thenIntersect === true,
    read: async (report, { items }) => ({
      ...(report.has('reached') && { reached: report.text('reached') === 'true' }),
      ...(await readMatches(report, items)),
    }),
  },
  compute: {
    pairs: (role, { circuit }) => compiledOf(circuit)?.encoder(role),
    read: async (report, _, { circuit }) =>
      (report.has('outputs') && compiledOf(circuit)?.decode(report.bytes('outputs'))) || {},
  },
}
