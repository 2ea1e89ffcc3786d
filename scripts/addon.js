/** Compiles only the addon, into dist/native/. The release workflow does this on each platform. */

import { compileReleaseAddon } from './lib/compile.js'

compileReleaseAddon()
