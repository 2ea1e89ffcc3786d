/** `npm run build`: installs what is missing, and compiles the package into dist/. */

import { compilePackage } from './lib/compile.js'

await compilePackage()
