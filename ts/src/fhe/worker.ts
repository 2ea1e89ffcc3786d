/** The script of a Worker that is a desk. */

import { instantiate } from '../embedded/fhe/glue.js'
import { awaitModule } from '../engine/helpers.js'

awaitModule(instantiate)
