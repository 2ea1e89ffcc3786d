/** The playground page. It runs the chosen operation again whenever a list or a setting changes. */

import type { Stats } from 'hushset'
import { showCode } from '../ui/code.js'
import { byId, element, showFigures } from '../ui/dom.js'
import { clearError, showError } from '../ui/errors.js'
import { byteSize, count, duration } from '../ui/format.js'
import { MAX_LINE_LENGTH, MAX_LINES } from './lists.js'
import { knowledgeOf, OPERATIONS } from './operations.js'
import { outcome } from './outcome.js'
import { codeFor, ROLES, run } from './run.js'
import { Side } from './side.js'
import type { Options, Setting } from './types.js'

const TYPING_PAUSE_MS = 350

const sides = { receiver: new Side('receiver'), sender: new Side('sender') }
const tabs = OPERATIONS.map(({ name }) => element('a', { href: `#${name}` }, name))
let operation = OPERATIONS[0]
let running = new AbortController()
let typing: ReturnType<typeof setTimeout> | undefined

function control({ name, label, choices }: Setting): HTMLElement {
  const select = element('select', { id: `option-${name}` }, ...choices.map((choice) => new Option(String(choice))))
  return element('label', { class: 'field' }, label, select)
}

function chosenOptions(): Options {
  const options = { ...operation.options }
  for (const { name, choices } of operation.settings) {
    const at = byId<HTMLSelectElement>(`option-${name}`).selectedIndex
    if (at > 0) options[name] = choices[at] as Options[string]
  }
  return options
}

function showStats({ ms, bytesSent, bytesReceived, protocol, engine, suite }: Stats): void {
  showFigures(byId('stats'), [
    ['Time', duration(ms), 'both sides, in this tab'],
    ['Receiver sent', byteSize(bytesSent)],
    ['Sender sent', byteSize(bytesReceived)],
    ['Protocol', protocol, `${engine}, ${suite}`],
  ])
}

/** Cancels the run in progress, and marks what is shown as out of date. */
function interrupt(): void {
  clearTimeout(typing)
  running.abort()
  running = new AbortController()
  byId('status').textContent = 'Running…'
}

async function update(): Promise<void> {
  interrupt()
  const [{ signal }, options] = [running, chosenOptions()]
  for (const role of ROLES) sides[role].showKnowledge(knowledgeOf(operation, role, options))
  try {
    const lists = { receiver: sides.receiver.entries(), sender: sides.sender.entries() }
    const results = await run(operation, lists, options, signal)
    signal.throwIfAborted()
    for (const role of ROLES) sides[role].outcome.replaceChildren(...outcome(results[role], lists[role]))
    showStats(results.receiver.stats)
    showCode(byId('code'), codeFor(operation, options, results))
    clearError()
    byId('status').textContent = `Finished ${operation.name}.`
    byId('details').hidden = false
  } catch (error) {
    if (signal.aborted) return
    clearResults()
    byId('status').textContent = 'Stopped.'
    showError(error)
  }
}

function clearResults(): void {
  for (const role of ROLES) sides[role].outcome.replaceChildren()
  byId('details').hidden = true
}

function open(chosen = operation): void {
  operation = chosen
  for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${chosen.name}` ? 'true' : null
  byId('question').textContent = chosen.question
  byId('example').textContent = chosen.example
  byId('settings').replaceChildren(...chosen.settings.map(control))
  for (const role of ROLES) sides[role].showList(chosen.lists?.[role] ?? 'items')
  clearResults()
  void update()
}

const linked = () => (location.hash ? OPERATIONS.find(({ name }) => location.hash === `#${name}`) : OPERATIONS[0])

byId('operations').append(...tabs)
byId('sides').append(sides.receiver.card, sides.sender.card)
byId('limits').textContent = `A list may have ${count(MAX_LINES)} lines of ${MAX_LINE_LENGTH} characters.`
byId('settings').addEventListener('change', update)
byId('sides').addEventListener('input', () => {
  interrupt()
  typing = setTimeout(update, TYPING_PAUSE_MS)
})
byId('reset').addEventListener('click', () => {
  for (const role of ROLES) sides[role].reset()
  void update()
})
addEventListener('hashchange', () => linked() && open(linked()))
open(linked())
