// Two people see their shared interests only if they have at least three.

import { pair } from 'hushset'

const [first, second] = await pair()
/** @param {string[]} ours @param {string[]} theirs */
async function compare(ours, theirs) {
  const options = /** @type {const} */ ({ atLeast: 3, thenIntersect: true })
  const [result] = await Promise.all([first.threshold(ours, options), second.threshold(theirs, options)])
  return result.reached ? result.items : 'too few'
}

console.log(await compare(['chess', 'jazz', 'rowing'], ['chess', 'jazz', 'tennis'])) // too few
console.log(await compare(['chess', 'jazz', 'rowing'], ['rowing', 'jazz', 'chess'])) // [ 'chess', 'jazz', 'rowing' ]
