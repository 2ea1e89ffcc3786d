// A route handler cannot take a WebSocket, so the other party shares a port with Next.js in a server of your own.
// It could as well run elsewhere, with this site in its `origins`.

import { createServer } from 'node:http'
import { serve } from 'hushset/node'
import { email } from 'hushset/normalize'
import next from 'next'

const [server, port] = [createServer(), Number(process.env.PORT ?? 3000)]
const app = next({ dev: process.env.NODE_ENV !== 'production', httpServer: server, hostname: '127.0.0.1', port })
await app.prepare()
server.on('request', app.getRequestHandler())

await serve({ server, path: '/match' }, (session) =>
  session.intersect(['ann@example.com', 'bo@example.com'], { normalize: email }),
)
server.listen(port, '127.0.0.1', () => console.log(`Open http://127.0.0.1:${port}`))
