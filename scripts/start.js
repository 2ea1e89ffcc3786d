/** `npm start`: builds, then runs the demo. */

import { compilePackage } from './lib/compile.js'

await compilePackage()
await import('../demo-site/server.js')
