export default {
  test: {
    include: ['tests/extended/*.test.js'],
    globalSetup: 'tests/extended/install.js',
    // A first run compiles Rust for other targets.
    testTimeout: 1_200_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    reporters: 'verbose',
    server: { deps: { external: [/\/dist\//] } },
  },
}
