// Which of a client's contacts use a service? The server prepares its users once, and never sees a contact.

import { openDirectory } from 'hushset/discovery'
import { buildDirectory, generateKey, serve } from 'hushset/node'
import { phone } from 'hushset/normalize'

const users = new Map([
  ['+1 202 555 0101', '@heron'],
  ['+1 202 555 0102', '@otter'],
])
const normalize = phone({ region: 'US' })
const directory = await buildDirectory(users, { key: generateKey(), normalize })
const server = await serve({
  directory,
  authorize: (token) => (token === 'a token from your login' ? 'account-1' : undefined),
  quota: { items: 20_000, seconds: 86_400 },
})

const remote = await openDirectory(server.url, {
  token: 'a token from your login',
  normalize,
  publicKey: directory.publicKey,
})
const contacts = ['(202) 555-0102', '(202) 555-0103']
const { items, labels } = await remote.find(contacts)
console.log(items, labels) // [ '(202) 555-0102' ] [ '@otter' ]

// The client fetches only the change.
await directory.update({ add: [['+1 202 555 0103', '@lynx']], remove: ['+1 202 555 0102'] })
console.log((await remote.find(contacts)).labels) // [ '@lynx' ]

await remote.close()
await server.close()
