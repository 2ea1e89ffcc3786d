// Hushset takes one path of an Express server. Its requests skip Express's middleware, so it checks tokens itself.

import { randomUUID } from 'node:crypto'
import express from 'express'
import { serve } from 'hushset/node'

const customers = ['ann@example.com', 'bo@example.com']
/** Your own sign-in would stand here. @type {Map<string | undefined, string>} */
const accounts = new Map()

const app = express()
app.post('/sign-in', (request, response) => {
  const token = randomUUID()
  accounts.set(token, `guest at ${request.ip}`)
  response.json({ token })
})

const port = Number(process.env.PORT ?? 3000)
const server = app.listen(port, '127.0.0.1', () =>
  console.log(`Listening at http://127.0.0.1:${port}. Now run: node client.js`),
)
await serve(
  { server, path: '/match', authorize: (token) => accounts.get(token), quota: { items: 10_000, seconds: 86_400 } },
  (session) => session.intersect(customers),
)
