import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { bundle, eagerScripts } from '../support/browser.js'

test.each(readdirSync('examples').filter((name) => name.endsWith('.js')))(
  'examples/%s prints what its comments say',
  (name) => {
    const promised = [...readFileSync(`examples/${name}`, 'utf8').matchAll(/^ *console\.log\(.*\) \/\/ (.*)$/gm)]
    const printed = execFileSync(process.execPath, [`examples/${name}`], {
      encoding: 'utf8',
      timeout: 60_000,
      env: { ...process.env, FORCE_COLOR: '0' },
    })
    expect(printed.trimEnd().split('\n')).toEqual(promised.map((match) => match[1]))
  },
)

test('the browser entry is small, and asks nothing of a bundler', async () => {
  const code = await bundle("export * from 'hushset'")
  expect(code.replace(/[\w+/]{1000,}/g, '')).not.toMatch(
    /import\.meta|\bimport\(|\beval\(|new Function|node:|\bfetch\(/,
  )
  const scripts = await eagerScripts("export * from 'hushset'")
  expect(scripts.reduce((sum, script) => sum + gzipSync(script).length, 0)).toBeLessThanOrEqual(250_000)
})

test('the small normalisers bring nothing else', async () => {
  expect((await bundle("export { email, text } from 'hushset/normalize'")).length).toBeLessThan(2000)
})
