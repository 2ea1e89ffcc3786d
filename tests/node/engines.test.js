import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { instantiate as instantiateSeeded } from '../../build/seeded/glue.js'
import { instantiate } from '../../dist/embedded/sessions/glue.js'
import { wasmBase64 } from '../../dist/embedded/sessions/wasm.js'
import { encodeFields } from '../../dist/engine/fields.js'
import { localEngine } from '../../dist/engine/local.js'
import { wasmModule } from '../../dist/engine/wasm.js'
import { Packer } from '../../dist/input/packer.js'
import { openers } from '../../dist/session/open.js'
import { CIRCUIT_PROTOCOLS, CURVE_CASES } from '../support/operations.js'
import {
  closedAfterTest,
  codes,
  ENGINES,
  expectNextSessionWorks,
  inMemory,
  onBoth,
  PAIRINGS,
} from '../support/sessions.js'
import { numbered } from '../support/sets.js'

const require = createRequire(import.meta.url)
const ADDON = `native/${process.platform}-${process.arch}.node`
const seededModule = new WebAssembly.Module(readFileSync('build/seeded/sessions/optimised.wasm'))
const seededRun = {
  native: () => new (require('../../build/seeded/addon.node').Run)(),
  wasm: () => new (instantiateSeeded(seededModule).Run)(),
}

function add(entries, emit) {
  const packer = new Packer('entry', ({ bytes, lengths, isText }) => emit(bytes, lengths, isText))
  for (const entry of entries) {
    packer.add(entry)
    if (packer.isFull()) packer.flush()
  }
  packer.flush()
}

/** A digest of all that two seeded runs write and report. Their hellos are made to say the same. */
function transcript(engines, { size, ...request }, seed) {
  const runs = ['receiver', 'sender'].map((role, side) => {
    const [run, items] = [
      seededRun[engines[side]](),
      numbered(size, (size >> 1) * side).map((item, i) => item.repeat(1 + (i % 50))),
    ]
    run.seed(seed + side)
    run.open(1000)
    run.prepare(encodeFields({ reveal: 'both', ...request, role }))
    add(items, run.addItems.bind(run))
    if (request.operation === 'lookup' && side === 1) add(numbered(size), run.addValues.bind(run))
    if (request.operation === 'sum' && side === 1) add(Array(size).fill('8 bytes\0'), run.addValues.bind(run))
    run.start()
    return run
  })
  const digest = createHash('sha256')
  for (let done = 0, side = 0; done < 2; side = 1 - side) {
    for (let step = runs[side].step(); step !== 0; step = runs[side].step()) {
      const payload = runs[side].takePayload()
      expect(step, Buffer.from(payload.subarray(0, 200)).toString()).not.toBe(6)
      if (step === 1) runs[1 - side].feed(payload)
      if (step === 1 || step === 5) digest.update(payload)
      if (step === 5) done++
    }
  }
  return digest.digest('hex')
}

describe.each(['aes', 'chacha'])('in the %s suite', (suites) => {
  test.each([
    ...['intersect', 'lookup'].map((operation) => ({ operation, protocol: 'kkrt', size: 5000, padTo: 5100 })),
    { operation: 'intersect', protocol: 'vole', size: 5000, padTo: 40_000 },
    ...['vole', 'rr17'].map((protocol) => ({
      operation: 'intersect',
      protocol,
      size: 300,
      security: 'malicious',
      reveal: 'receiver',
    })),
    ...CIRCUIT_PROTOCOLS.map((protocol) => ({ operation: 'sum', protocol, size: 70 })),
    { operation: 'threshold', atLeast: 3, thenIntersect: 'true', protocol: 'circuit', size: 4000, link: 'slow' },
    ...CURVE_CASES.map(([operation, protocol]) => ({ operation, protocol, size: 70 })),
  ])('one seed gives the same bytes on every engine: %j', (request) => {
    const digests = PAIRINGS.map((engines) => transcript(engines, { ...request, suites }, 1))
    expect(new Set(digests).size).toBe(1)
    expect(transcript(PAIRINGS[0], { ...request, suites }, 3)).not.toBe(digests[0])
  })
})

test('the published engines cannot be seeded', async () => {
  for (const { Run } of [require(`../../dist/${ADDON}`), instantiate(await wasmModule(wasmBase64))]) {
    expect(['step', 'seed', 'cheat', 'trap'].filter((name) => name in Run.prototype)).toEqual(['step'])
  }
  expect(WebAssembly.Module.exports(await wasmModule(wasmBase64)).filter(({ name }) => /seed|trap/.test(name))).toEqual(
    [],
  )
})

test.each(ENGINES)('after a trap in the %s engine the peer is told, and the next session works', async (engine) => {
  let created = 0
  const createRun = () => {
    const run = seededRun[engine]()
    if (created++ === 0) run.start = run.trap
    return run
  }
  const { pair } = openers({ loadEngine: async () => localEngine(engine, createRun) })
  expect(await codes(onBoth(await pair(), 'intersect', [['a'], ['a']]))).toEqual(['INTERNAL', 'ABORTED'])
  const [result] = await Promise.all(onBoth((await pair()).map(closedAfterTest), 'intersect', [['a'], ['a']]))
  expect(result.size).toBe(1)
  await expectNextSessionWorks(engine)
})

test('Node picks the addon', async () => {
  const [{ stats }] = await Promise.all(onBoth(await inMemory(), 'intersect', [[], []]))
  expect(stats.engine).toBe('native')
})

test('Node falls back to WASM where the addon does not load, and exits by itself', () => {
  const folder = mkdtempSync(join(tmpdir(), 'hushset-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const name of ['dist', 'package.json']) cpSync(name, join(folder, name), { recursive: true })
  symlinkSync(join(process.cwd(), 'node_modules'), join(folder, 'node_modules'))
  writeFileSync(join(folder, 'dist', ADDON), 'built for another system')
  const program = `
    import { pair } from 'hushset'
    const [{ items, stats }] = await Promise.all((await pair()).map((session) => session.intersect(['a'])))
    console.log(items.join(), stats.engine, await pair({ engine: 'native' }).catch((error) => error.code))`
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', program], {
    cwd: folder,
    timeout: 60_000,
  })
  expect(`${printed}`).toBe('a wasm UNSUPPORTED\n')
})
