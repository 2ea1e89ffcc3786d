/** The script of a Worker that does a directory's jobs. */

import { instantiate } from '../embedded/directory/glue.js'
import { awaitModule } from '../engine/helpers.js'

awaitModule(instantiate)
