import { launchOptions } from './support/browser.js'

export default {
  testDir: 'browser',
  outputDir: '../test-results',
  timeout: 120_000,
  workers: 1,
  forbidOnly: true,
  reporter: 'list',
  use: { launchOptions },
}
