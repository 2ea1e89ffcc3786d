// What did a shop earn from people who saw a campaign? Amounts are in cents, and a refund is negative.

import { pair } from 'hushset'

const viewers = ['customer-1', 'customer-2', 'customer-9']
/** @type {Array<[string, number]>} */
const orders = [
  ['customer-1', 1999],
  ['customer-2', 4500],
  ['customer-2', -500],
  ['customer-3', 12000],
]

const [publisher, shop] = await pair()
const [seenByPublisher, seenByShop] = await Promise.all([
  publisher.sum(viewers, { reveal: 'sender', scale: 2 }),
  shop.sum(orders, { reveal: 'sender', scale: 2 }),
])
console.log(seenByShop.sum, seenByShop.size) // 5999n 2
console.log('sum' in seenByPublisher, seenByPublisher.size) // false 2
