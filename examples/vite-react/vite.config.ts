// Hushset needs no configuration. The second plugin only stands in for your server.

import type { Server } from 'node:http'
import react from '@vitejs/plugin-react'
import { serve } from 'hushset/node'
import { email } from 'hushset/normalize'
import { defineConfig, type PreviewServer, type ViteDevServer } from 'vite'

async function addParty({ httpServer }: ViteDevServer | PreviewServer): Promise<void> {
  await serve({ server: httpServer as Server, path: '/match' }, (session) =>
    session.intersect(['ann@example.com', 'bo@example.com'], { normalize: email }),
  )
}

export default defineConfig({
  plugins: [react(), { name: 'other-party', configureServer: addParty, configurePreviewServer: addParty }],
})
