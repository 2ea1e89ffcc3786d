/** Every operation of the playground. The tabs, settings, pictures and code all come from this table. */

import type { Role } from 'hushset'
import { affordable } from './circuit.js'
import circuitFile from './circuit.ts?raw'
import type { Knowledge, Operation, Options, Setting } from './types.js'

const protocol = (...names: string[]): Setting => ({ name: 'protocol', label: 'Protocol', choices: ['auto', ...names] })
const REVEAL: Setting = { name: 'reveal', label: 'Reveal to', choices: ['receiver', 'both'] }
const SECURITY: Setting = { name: 'security', label: 'Security', choices: ['semi-honest', 'malicious'] }
const MEMBERSHIP = protocol('dh', 'permuted-oprf')
const CIRCUITS = ['circuit', 'psty19', 'psty19-stash', 'psty19-dual']
const AGGREGATE = protocol('dh', 'permuted-oprf', ...CIRCUITS)

const NOTHING: Knowledge = { text: 'Nothing about the other’s items.', common: ['hidden', '?'] }
const COMMON_ITEMS: Knowledge = { text: 'Which items are on both lists.', common: ['revealed', 'items'] }
const REACHED: Knowledge = {
  text: 'Whether enough items are common, but not how many or which.',
  common: ['summary', 'yes/no'],
}
const IDS: Knowledge = {
  text: 'An id for each of its items, and all the ids of the union. So it learns how many are common, but not which.',
  common: ['summary', 'count'],
  others: ['summary', 'ids'],
}

export const OPERATIONS: [Operation, ...Operation[]] = [
  {
    name: 'intersect',
    question: 'Which items do we both hold?',
    example: 'Two companies find their shared customers.',
    settings: [REVEAL, SECURITY, protocol('kkrt', 'vole', 'dh', 'rr17')],
    learns: { receiver: COMMON_ITEMS },
  },
  {
    name: 'lookup',
    question: 'What do you know about my items?',
    example: 'A shop gets a partner’s loyalty tier for the customers that they share.',
    lists: { sender: 'texts' },
    settings: [REVEAL, protocol('kkrt', 'vole')],
    learns: {
      receiver: {
        text: 'The common items, the sender’s value for each, and the length of its longest value.',
        common: ['revealed', 'values'],
      },
      both: COMMON_ITEMS,
    },
  },
  {
    name: 'cardinality',
    question: 'How many items do we share?',
    example: 'Two publishers measure how far their audiences overlap.',
    settings: [REVEAL, AGGREGATE, { name: 'epsilon', label: 'Noise (epsilon)', choices: ['none', 2, 0.5] }],
    learnsWith: {
      epsilon: {
        receiver: { text: 'How many items are common, give or take random noise.', common: ['summary', '≈ count'] },
      },
    },
    learns: { receiver: { text: 'How many items are common, but not which.', common: ['summary', 'count'] } },
  },
  {
    name: 'sum',
    question: 'What are our common items worth?',
    example: 'An advertiser learns how much the people who saw its advert spent in a shop.',
    lists: { sender: 'amounts' },
    settings: [REVEAL, AGGREGATE, { name: 'hideSize', label: 'Hide the size', choices: [false, true] }],
    learnsWith: {
      hideSize: {
        receiver: {
          text: 'The total of the common items’ values, but not how many they are.',
          common: ['summary', 'sum'],
        },
      },
    },
    learns: {
      receiver: { text: 'How many items are common, and the total of their values.', common: ['summary', 'sum'] },
    },
  },
  {
    name: 'threshold',
    question: 'Do we have enough in common?',
    example: 'Two people see their shared interests only if there are enough of them.',
    options: { atLeast: 3 },
    settings: [
      { name: 'atLeast', label: 'At least', choices: [3, 1, 2, 4, 5] },
      { name: 'thenIntersect', label: 'Then intersect', choices: [false, true] },
      protocol(...CIRCUITS),
    ],
    learns: { receiver: REACHED },
    learnsWith: {
      thenIntersect: {
        receiver: {
          text: 'Whether enough items are common, and only then which they are.',
          common: ['revealed', 'items'],
        },
        sender: REACHED,
      },
    },
  },
  {
    name: 'compute',
    question: 'What does our own function give?',
    example: 'The total price of the common items that are within budget, released only if there are two or more.',
    lists: { receiver: 'budgets', sender: 'prices' },
    circuit: { value: affordable, code: circuitFile.slice(circuitFile.indexOf('import {')).replace('export ', '') },
    settings: [REVEAL, protocol(...CIRCUITS)],
    learns: {
      receiver: {
        text: 'The circuit’s outputs. Not which items are common, how many, or any one value.',
        common: ['summary', 'outputs'],
      },
    },
  },
  {
    name: 'union',
    question: 'What do we hold between us?',
    example: 'Two providers merge their blocklists without showing where they overlap.',
    settings: [REVEAL, MEMBERSHIP],
    learns: {
      receiver: {
        text: 'The items that it lacked, and roughly the length of the longest. So it learns how many are common, but not which.',
        common: ['summary', 'count'],
        others: ['revealed', 'items'],
      },
    },
  },
  {
    name: 'privateId',
    question: 'How do we line up our tables?',
    example: 'Two labs give the same random id to the same record, without learning which they share.',
    settings: [protocol('dh', 'permuted-oprf', 'vole')],
    learns: { receiver: IDS, sender: IDS },
  },
  {
    name: 'shares',
    question: 'Can we keep the answer split between us?',
    example: 'Each side gets random-looking shares. Row by row they XOR to a common item, or to zero.',
    settings: [REVEAL, MEMBERSHIP],
    learns: {
      receiver: {
        text: 'Random shares, how many items are common, and the length of the sender’s longest.',
        common: ['summary', 'count'],
      },
      sender: { text: 'Random shares, which say nothing alone.', common: ['hidden', '?'] },
      both: { text: 'Random shares, and how many items are common.', common: ['summary', 'count'] },
    },
  },
]

export function knowledgeOf(operation: Operation, role: Role, options: Options): Knowledge {
  const learns = Object.entries(operation.learnsWith ?? {}).find(([name]) => options[name])?.[1] ?? operation.learns
  if (role === 'receiver') return learns.receiver
  return options.reveal === 'both' ? (learns.both ?? learns.receiver) : (learns.sender ?? NOTHING)
}
