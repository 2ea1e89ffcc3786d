// What did a shop earn from customers who bought within 7 days of seeing an advertisement? The answer is
// released only if there are at least 50 of them, and nobody learns how many there are.

import { pair } from 'hushset'
import { circuit } from 'hushset/circuit'

const attribution = circuit(
  { receiver: { seenOn: [1, 366] }, sender: { boughtOn: [1, 366], cents: [0, 1_000_000] } },
  (matches) => {
    const buyers = matches.where(({ receiver, sender }) => {
      const days = sender.boughtOn.sub(receiver.seenOn)
      return days.gte(0).and(days.lte(7))
    })
    const isReleased = buyers.count().gte(50)
    const cents = buyers.sum(({ sender }) => sender.cents)
    return { isReleased, cents: isReleased.select(cents, 0) }
  },
)

const views = new Map(Array.from({ length: 500 }, (_, i) => [`customer-${i}`, { seenOn: 100 }]))
/** @param {number} count */
const orders = (count) =>
  new Map(Array.from({ length: count }, (_, i) => [`customer-${i}`, { boughtOn: 95 + (i % 20), cents: 2500 }]))

const [publisher, shop] = await pair()
const options = { circuit: attribution }
const [busy] = await Promise.all([publisher.compute(views, options), shop.compute(orders(200), options)])
console.log(busy.isReleased, busy.cents) // true 200000n
const [quiet] = await Promise.all([publisher.compute(views, options), shop.compute(orders(100), options)])
console.log(quiet.isReleased, quiet.cents) // false 0n
