// How much of an advertiser's audience does a publisher reach? Neither learns who is in the overlap.

import { pair } from 'hushset'
import { email } from 'hushset/normalize'

const audience = ['a@example.com', 'B@example.com', 'c@example.com']
const subscribers = ['b@example.com', 'c@example.com', 'd@example.com', 'e@example.com']

const [advertiser, publisher] = await pair()
const [{ size }] = await Promise.all([
  advertiser.cardinality(audience, { normalize: email }),
  publisher.cardinality(subscribers, { normalize: email }),
])
console.log(size) // 2
