/** The playground's sample circuit. The page shows this file's text from its import on. */

import { circuit } from 'hushset/circuit'

export const affordable = circuit({ receiver: { budget: [0, 10_000] }, sender: { price: [0, 10_000] } }, (matches) => {
  const within = matches.where(({ receiver, sender }) => sender.price.lte(receiver.budget))
  const isReleased = within.count().gte(2)
  const total = within.sum(({ sender }) => sender.price)
  return { isReleased, total: isReleased.select(total, 0) }
})
