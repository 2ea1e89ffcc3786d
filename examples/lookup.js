// One server offers two operations. A lookup gives the client a value for each item that matches.

import { connect } from 'hushset'
import { serve } from 'hushset/node'

const prices = new Map([
  ['sku-1', '4.50'],
  ['sku-2', '19.00'],
])

const server = await serve({ port: 0, quota: { items: 20_000, seconds: 86_400 } }, async (session) => {
  const { operation } = await session.proposal()
  if (operation === 'lookup') await session.lookup(prices)
  else await session.intersect(prices.keys())
})

const session = await connect(server.url)
const { items, values } = await session.lookup(['sku-2', 'sku-9'])
console.log(items, values) // [ 'sku-2' ] [ '19.00' ]

await session.close()
await server.close()
