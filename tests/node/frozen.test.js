// What a release saved must open, whole, in every later one. These files never change.

import { join } from 'node:path'
import { loadDirectory } from 'hushset/node'
import { email } from 'hushset/normalize'
import { expect, test } from 'vitest'
import { offered, published } from '../support/directories.js'
import { temporaryFolder } from '../support/files.js'
import { ENGINES } from '../support/sessions.js'
import { numbered } from '../support/sets.js'

/** It guards nothing. */
const KEY = `hushset-secret-${'0'.repeat(64)}`

/** Each was built from users 0 to 19, and then updated: 0 left, 1 was relabelled with bytes, and 20 joined. */
const FILES = [
  ['download-1', true, undefined],
  ['download-plain-1', false, undefined],
  ['fhe-1', true, '3.1.2.3.1.39'],
  ['fhe-plain-1', false, '3.1.1.1.1.0'],
]

test.each(ENGINES.flatMap((engine) => FILES.map((file) => [engine, ...file])))(
  'on %s, %s opens whole, and can be updated and saved',
  async (engine, name, hasLabels, shape) => {
    const [options, copy] = [{ key: KEY, normalize: email, engine }, join(temporaryFolder(), 'copy')]
    const directory = await loadDirectory(new URL(`../frozen/${name}.hushset`, import.meta.url), options)
    const { remote, server } = await offered(directory, { normalize: email, engine })
    const contacts = numbered(22).map((user) => user.toUpperCase())
    const labels = hasLabels
      ? [Uint8Array.of(0, 255), ...numbered(19, 2).map((user) => `é ${user.split('@')[0]}`)]
      : undefined
    const found = await remote.find(contacts)
    expect([found.items, found.labels, directory.size]).toEqual([contacts.slice(1, 21), labels, 20])
    expect((await published(server.url)).manifest.shape).toBe(shape)

    await directory.update({ remove: numbered(1, 1) })
    await directory.save(copy)
    server.setDirectory(await loadDirectory(copy, options))
    const later = await remote.find(contacts)
    expect([later.items, later.labels]).toEqual([contacts.slice(2, 21), labels?.slice(1)])
  },
)
