import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { bundle, eagerScripts } from '../support/browser.js'
import { printed } from '../support/command.js'

function expectPromised(code, args) {
  const promised = [...code.matchAll(/^ *console\.log\(.*\) \/\/ (.*)$/gm)]
  const options = { encoding: 'utf8', timeout: 60_000, env: { ...process.env, FORCE_COLOR: '0' } }
  expect(execFileSync(process.execPath, args, options).trimEnd().split('\n')).toEqual(promised.map((match) => match[1]))
}

test.each(readdirSync('examples').filter((name) => name.endsWith('.js')))(
  'examples/%s prints what its comments say',
  (name) => expectPromised(readFileSync(`examples/${name}`, 'utf8'), [`examples/${name}`]),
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

test("the README's samples run as written", async () => {
  const samples = (language) =>
    [...readFileSync('README.md', 'utf8').matchAll(new RegExp(`\`\`\`${language}\\n([^\`]+)`, 'g'))].map(
      ([, code]) => code,
    )
  expect(samples('js')).toHaveLength(1)
  expectPromised(samples('js')[0], ['--input-type=module', '--eval', samples('js')[0]])

  const commands = samples('sh').flatMap((code) =>
    code
      .trim()
      .split('\n')
      .map((line) => line.replace(/ +#.*/, '')),
  )
  expect(commands.slice(0, 2)).toEqual(['npm start', 'npm test'])
  const files = { 'mine.csv': 'email\nA@example.com\nb@example.com\n', 'theirs.csv': 'email\na@example.com\n' }
  expect(await Promise.all(commands.slice(2).map((line) => printed(files, line.replace('npx hushset ', ''))))).toEqual([
    'email\nA@example.com\n',
  ])
})
