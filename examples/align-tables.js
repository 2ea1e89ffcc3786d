// Two parties put their tables in one row order, without knowing which rows they share.

import { pair } from 'hushset'

/**
 * One cell for each id of the universe: our own value, or nothing.
 * @param {import('hushset').Session} session
 * @param {Map<string, number>} table
 * @returns {Promise<Array<number | undefined>>}
 */
async function align(session, table) {
  const { ids, universe } = await session.privateId(table.keys())
  const byId = new Map([...table.values()].map((value, row) => [ids[row], value]))
  return universe.map((id) => byId.get(id))
}

const [clinic, insurer] = await pair()
const [ages, claims] = await Promise.all([
  align(clinic, new Map(Object.entries({ 'member-1': 34, 'member-2': 58 }))),
  align(insurer, new Map(Object.entries({ 'member-2': 1200, 'member-3': 80 }))),
])

// In real use the columns stay apart, as input to a further private computation.
console.log(ages.length, claims[ages.indexOf(58)]) // 3 1200
