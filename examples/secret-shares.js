// The intersection as XOR shares, for a further private computation. Either share alone is random.

import { pair } from 'hushset'

const [receiver, sender] = await pair()
const [ours, theirs] = await Promise.all([receiver.shares(['id-1', 'id-2']), sender.shares(['id-2', 'id-3', 'id-4'])])

// Put together here only to show what they hold.
const joined = ours.shares.map((share, place) => share.map((byte, at) => byte ^ (theirs.shares[place]?.[at] ?? 0)))
const common = joined.filter((bytes) => bytes.some(Boolean)).map((bytes) => new TextDecoder().decode(bytes))
console.log(joined.length, common) // 3 [ 'id-2' ]
