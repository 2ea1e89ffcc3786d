export default {
  test: {
    include: ['tests/node/*.test.js'],
    testTimeout: 60_000,
    reporters: 'dot',
    // Node loads the built package itself, exactly as it would for a user.
    server: { deps: { external: [/\/dist\//, /\/build\//] } },
  },
}
