const files = (names) => `tests/node/${names}.test.js`
/** These are mostly long runs against the plaintext answer, so they share the cores. The other files take turns. */
const SWEEPS = files('{hidden,operations,intersect,malicious,compute,fhe-directory,command}')
// Node loads the built package itself, exactly as it would for a user.
const server = { deps: { external: [/\/dist\//, /\/build\//] } }

const groups = [
  { name: 'alone', include: [files('*')], exclude: [SWEEPS], maxWorkers: 1, testTimeout: 60_000 },
  { name: 'sweeps', include: [SWEEPS], maxWorkers: 2, testTimeout: 360_000 },
]

export default {
  test: {
    reporters: 'dot',
    projects: groups.map((group, groupOrder) => ({ test: { ...group, server, sequence: { groupOrder } } })),
  },
}
