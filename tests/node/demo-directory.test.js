import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { users } from '../../demo-site/data/users.js'
import { cachedDirectory } from '../../demo-site/server/directory.js'
import { temporaryFolder } from '../support/files.js'

test('every user has a reserved address or number, and a handle of its own', () => {
  const all = users()
  const reserved = /^(?:\w+@example\.com|\+1\d{3}55501\d\d|\+447700900\d{3})$/
  expect(all.filter(([contact]) => !reserved.test(contact))).toEqual([])
  expect(new Set(all.flat()).size).toBe(200_000)
})

test('the saved directory is reused, unless it is stale or damaged', async () => {
  const [folder, keys] = [temporaryFolder(), new Set()]
  const isRebuilt = async (handle) => {
    const { publicKey } = await cachedDirectory([['user1@example.com', handle]], folder, () => {})
    return keys.size < keys.add(publicKey).size
  }
  expect([await isRebuilt('@a'), await isRebuilt('@a'), await isRebuilt('@b')]).toEqual([true, false, true])
  for (const name of ['users.hushset', 'key.json']) {
    writeFileSync(join(folder, name), 'damaged')
    expect([await isRebuilt('@b'), await isRebuilt('@b')]).toEqual([true, false])
  }
})
