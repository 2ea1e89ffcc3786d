import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

/** A folder that is removed when its test ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'hushset-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}
