// Checked by the compiler, never run: a party's type has only the fields that it is meant to learn.

import { connect, type Item, openSession, pair, type Reveal, type Session } from 'hushset'
import { circuit } from 'hushset/circuit'
import { openDirectory } from 'hushset/discovery'
import { buildDirectory, generateKey, serve } from 'hushset/node'

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Same<Actual, Expected>): void }

const [receiver, sender] = await pair()
const names: string[] = ['a']

typeOf((await receiver.intersect(names)).items).is<string[]>(true)
typeOf((await receiver.intersect([new Uint8Array()])).items).is<Uint8Array<ArrayBuffer>[]>(true)
typeOf((await sender.intersect(names, { reveal: 'both' })).indices).is<number[]>(true)
typeOf((await receiver.lookup(names)).values).is<Item[]>(true)
typeOf((await sender.lookup(new Map<string, string>(), { reveal: 'both', padLengthTo: 9 })).values).is<string[]>(true)
typeOf([receiver, sender] satisfies Session[])
typeOf(await connect('/match')).is<Session<'receiver'>>(true)
typeOf(await connect('/match', { role: 'sender' })).is<Session<'sender'>>(true)
await serve({}, (session) => typeOf(session).is<Session<'sender'>>(true))
await serve({ role: 'receiver' }, (session) => typeOf(session).is<Session<'receiver'>>(true))

typeOf((await receiver.cardinality(names)).size).is<number>(true)
typeOf((await receiver.sum(names)).sum).is<bigint>(true)
typeOf((await receiver.sum(names, { reveal: 'sender' })).size).is<number>(true)
typeOf((await sender.sum([['a', [1, 2n]]], { columns: 2, reveal: 'sender' })).sum).is<bigint[]>(true)
typeOf((await sender.privateId(names)).ids).is<Array<string | null>>(true)
typeOf((await sender.shares(names)).shares).is<Uint8Array[]>(true)
typeOf((await receiver.shares(names)).size).is<number>(true)

typeOf((await receiver.threshold(names, { atLeast: 1 })).reached).is<boolean>(true)
const gated = await receiver.threshold(names, { atLeast: 1, thenIntersect: true })
if (gated.reached) typeOf(gated.items).is<string[]>(true)
const spending = circuit({ sender: { cents: [0, 99], kind: [0, 3] } }, (matches) => ({
  isAny: matches.count().gt(0),
  byKind: matches.groupBy(({ sender }) => sender.kind).map((group) => group.sum(({ sender }) => sender.cents)),
}))
const spent = await receiver.compute(names, { circuit: spending })
typeOf([spent.isAny, spent.byKind] as const).is<readonly [boolean, bigint[]]>(true)
await sender.compute([['a', { cents: 1, kind: 2n }]], { circuit: spending })

// @ts-expect-error The items follow only if the threshold is reached.
typeOf(gated.items)
// @ts-expect-error A value is missing.
await sender.compute([['a', { cents: 1 }]], { circuit: spending })
// @ts-expect-error A hidden size is not there.
typeOf((await receiver.sum(names, { hideSize: true })).size)
// @ts-expect-error Nor is that of a noisy sum.
typeOf((await receiver.sum(names, { epsilon: 1, clamp: [0, 9] })).size)
// @ts-expect-error A value of one match cannot meet a total.
circuit({ sender: { n: [0, 9] } }, (all) => ({ n: all.sum(({ sender }) => sender.n.add(all.count())) }))

const directory = await buildDirectory(new Map<string, Uint8Array>(), { key: generateKey() })
const remote = await openDirectory((await serve({ directory, quota: { items: 9, seconds: 9 } })).url)
typeOf((await remote.find(names)).items).is<string[]>(true)
typeOf((await remote.find(names)).labels).is<Item[] | undefined>(true)

// @ts-expect-error A directory needs a key.
await buildDirectory(names, {})
// @ts-expect-error A sum revealed to the sender alone is not the receiver's.
typeOf((await receiver.sum(names, { reveal: 'sender' })).sum)
// @ts-expect-error The sender of shares learns no size.
typeOf((await sender.shares(names)).size)
// @ts-expect-error Arrays of values need `columns`.
await sender.sum([['a', [1, 2]]])
// @ts-expect-error A union cannot hide its sizes.
await receiver.union(names, { padTo: 9 })
// @ts-expect-error The sender learns no items.
typeOf((await sender.intersect(names)).items)
// @ts-expect-error Nor may it count on them when `reveal` is not known.
typeOf((await sender.intersect(names, { reveal: 'both' as Reveal })).size)
// @ts-expect-error A bare string is not a list.
await receiver.intersect('abc')
// @ts-expect-error The sender of a lookup passes pairs.
await sender.lookup(names)
// @ts-expect-error A misspelt option.
await receiver.intersect(names, { normalise: undefined })
// @ts-expect-error Streams do not imply a role.
await openSession(new TransformStream(), {})
