// Serves the page, the package's standalone scripts, and the other party.

import { fileURLToPath } from 'node:url'
import express from 'express'
import { serve } from 'hushset/node'
import { email } from 'hushset/normalize'

const app = express()
app.use(
  '/hushset',
  express.static(fileURLToPath(new URL('dist/standalone', import.meta.resolve('hushset/package.json')))),
)
for (const file of ['', 'page.js'])
  app.get(`/${file}`, (_, response) => response.sendFile(file || 'index.html', { root: import.meta.dirname }))

const port = Number(process.env.PORT ?? 3000)
const server = app.listen(port, '127.0.0.1', () => console.log(`Open http://127.0.0.1:${port}`))
await serve({ server, path: '/match' }, (session) =>
  session.intersect(['ann@example.com', 'bo@example.com'], { normalize: email }),
)
