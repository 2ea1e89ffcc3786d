/** Runs a page's one long task from its form, with progress, cancelling and errors. */

import { byId } from './dom.js'
import { clearError, showError } from './errors.js'

export type Report = (message: string, fraction: number) => void

/** `task` gives the words to show when it is done. */
export function runOnSubmit(task: (signal: AbortSignal, report: Report) => Promise<string>): void {
  const [start, cancel, status] = [byId('start'), byId('cancel'), byId('status')]
  const progress = byId<HTMLProgressElement>('progress')
  let running: AbortController | undefined

  const report: Report = (message, fraction) => {
    // A screen reader would read an unchanged message again.
    if (status.textContent !== message) status.textContent = message
    progress.value = fraction
  }
  const setRunning = (controller: AbortController | undefined): void => {
    running = controller
    if (document.activeElement === cancel) start.focus()
    // A disabled button would lose the keyboard's focus.
    start.ariaDisabled = String(Boolean(running))
    cancel.hidden = !running
    progress.hidden = !running
  }

  cancel.addEventListener('click', () => running?.abort())
  byId('form').addEventListener('submit', async (event) => {
    event.preventDefault()
    if (running) return
    const controller = new AbortController()
    setRunning(controller)
    clearError()
    report('Starting…', 0)
    try {
      report(await task(controller.signal, report), 1)
    } catch (error) {
      report(controller.signal.aborted ? 'Cancelled' : '', 0)
      if (!controller.signal.aborted) showError(error)
    } finally {
      setRunning(undefined)
    }
  })
}
