// Inputs, and their plaintext answers. It runs in Node and in a page.

export const numbered = (count, first = 0) => Array.from({ length: count }, (_, i) => `user${first + i}@example.com`)

/** [receiver's size, sender's size, the sender's first number] */
export const SWEEP = [
  ...[0, 1, 2, 3, 6, 85, 1000, 65_537, 100_000].map((size) => [size, size, size >> 1]),
  [3, 300_000, 1],
  [300_000, 3, 299_998],
  [1000, 1000, 1000],
  [1000, 1000, 0],
]

export const keyOf = (item) => (typeof item === 'string' ? new TextEncoder().encode(item) : item).join()

export function plainIntersection(ours, theirs, key = (item) => item) {
  const [known, seen] = [new Set(theirs.map(key)), new Set()]
  const indices = [...ours.keys()].filter((index) => ours[index].length > 0 && known.has(key(ours[index])))
  const items = indices.map((index) => ours[index]).filter((item) => !seen.has(key(item)) && seen.add(key(item)))
  return { items, indices, size: items.length }
}

export const withoutStats = ({ stats, ...fields }) => fields
