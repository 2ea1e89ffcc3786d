/** Where a result goes: standard output, or a file that appears whole or not at all. */

import {
  accessSync,
  constants,
  fstatSync,
  lstatSync,
  mkdtempSync,
  readlinkSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
} from 'node:fs'
import { chmod, open, rename } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { isatty } from 'node:tty'
import { HushsetError, ignore, invalid } from '../../errors.js'
import { reasonOf } from '../exit.js'
import { interruption } from '../interruption.js'
import { clearProgress, visibleLines } from '../terminal.js'

const folders = new Set<string>()
process.on('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true })
})

function statOf(path: string | number): Stats | undefined {
  try {
    return typeof path === 'number' ? fstatSync(path) : statSync(path)
  } catch {
    return undefined
  }
}

/** A link is followed even if what it names is not there yet. */
function realPath(path: string, links = 0): string {
  const real = join(realpathSync(dirname(path)), basename(path))
  const isLink = links < 40 && lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink()
  return isLink ? realPath(resolve(dirname(real), readlinkSync(real)), links + 1) : real
}

export class Destination {
  /** Absent for standard output. */
  readonly path: string | undefined
  readonly #existing: Stats | undefined

  /** Checks now, before any work, that it can be written and is none of the `inputs`, by any name. */
  constructor(path: string | undefined, inputs: Array<string | undefined>) {
    const existing = statOf(path === undefined || path === '-' ? 1 : path)
    const isStandard = path === undefined || /^(?:-|\/dev\/(?:stdout|fd\/1))$/.test(path)
    this.#existing = existing
    try {
      this.path = isStandard ? undefined : existing && !existing.isFile() ? path : realPath(path)
      if (this.path && existing?.isDirectory()) throw new Error('it is a folder')
      if (!existing && /[/\\]$/.test(path ?? '')) throw new Error('there is no such folder')
      if (this.path && existing) accessSync(this.path, constants.W_OK)
      if (this.path && existing?.isFile() !== false) accessSync(dirname(this.path), constants.W_OK)
    } catch (error) {
      throw invalid(`Could not write ${path}: ${reasonOf(error)}.`)
    }
    const isSame = (input: string): boolean => {
      const stats = statOf(input === '-' ? 0 : input)
      return stats
        ? existing?.isFile() === true && stats.dev === existing.dev && stats.ino === existing.ino
        : path !== undefined && resolve(input) === resolve(path)
    }
    const clash = inputs.find((input) => input !== undefined && isSame(input))
    if (clash)
      throw invalid(`The result would overwrite ${clash === '-' ? 'the input' : clash}. Write it to another file.`)
  }

  async write(pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
    clearProgress()
    if (this.path === undefined) {
      process.stdout.on('error', ignore)
      for await (const piece of pieces) await this.#guard(toStandardOutput(isatty(1) ? visibleLines(piece) : piece))
      return
    }
    await this.create(async (path) => {
      const file = await open(path, 'w')
      try {
        for await (const piece of pieces) await file.writeFile(isatty(file.fd) ? visibleLines(piece) : piece)
        if (path !== this.path) await file.sync()
      } finally {
        await file.close()
      }
    })
  }

  /** `make` writes in a private folder beside the file, from which the result is moved into place. */
  create(make: (path: string) => Promise<void>): Promise<void> {
    const [path, existing] = [this.path as string, this.#existing]
    const atomically = async (): Promise<void> => {
      const folder = mkdtempSync(join(dirname(path), '.hushset-'))
      const draft = join(folder, 'result')
      folders.add(folder)
      await make(draft)
      if (existing) await chmod(draft, existing.mode & 0o777)
      interruption.signal.throwIfAborted()
      await rename(draft, path)
    }
    // A pipe or a device cannot be replaced.
    return this.#guard(existing?.isFile() === false ? make(path) : atomically())
  }

  async #guard(writing: Promise<void>): Promise<void> {
    try {
      await writing
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException
      if (error instanceof HushsetError || code === 'EPIPE' || !syscall) throw error
      throw invalid(`Could not write ${this.path ?? 'to standard output'}: ${reasonOf(error)}.`)
    }
  }
}

function toStandardOutput(text: string): Promise<void> {
  return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())))
}
