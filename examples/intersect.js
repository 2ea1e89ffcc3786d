// Which of a client's contacts are customers of a server? Only the client finds out.

import { connect } from 'hushset'
import { serve } from 'hushset/node'
import { email } from 'hushset/normalize'

const customers = ['a@example.com', 'b@example.com', 'c@example.com']
const quota = { items: 20_000, seconds: 86_400 }
const server = await serve({ port: 0, quota }, (session) => session.intersect(customers, { normalize: email }))

const session = await connect(server.url)
const { items } = await session.intersect(['B@Example.com', 'z@example.com'], { normalize: email })
console.log(items) // [ 'B@Example.com' ]

await session.close()
await server.close()
