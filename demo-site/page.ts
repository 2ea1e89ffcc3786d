/** The page's party: it intersects the visitor's list with the server's. */

import { connect, HushsetError } from 'hushset'
import { email } from 'hushset/normalize'
import { describeCost } from './describe.js'
import { contacts } from './samples.js'

function element<T extends HTMLElement>(selector: string): T {
  return document.querySelector(selector) as T
}

const list = element<HTMLTextAreaElement>('textarea')
const button = element<HTMLButtonElement>('button')
const bar = element<HTMLProgressElement>('progress')

function show(summary: string, matches: string[] = [], cost = ''): void {
  element('#summary').textContent = summary
  element('#cost').textContent = cost
  const rows = matches.map((match) => Object.assign(document.createElement('li'), { textContent: match }))
  element('#matches').replaceChildren(...rows)
}

async function compare(): Promise<void> {
  const lines = list.value.split('\n').filter((line) => line.trim() !== '')
  const session = await connect('/match')
  const { items, stats } = await session.intersect(lines, {
    normalize: email,
    onProgress: ({ fraction }) => {
      bar.value = fraction
    },
  })
  await session.close()
  const skipped = stats.skipped > 0 ? ` Lines skipped as not an address: ${stats.skipped}.` : ''
  show(
    `${items.length} in common with the server's ${stats.peerSize.toLocaleString('en')}.${skipped}`,
    items,
    describeCost(stats),
  )
}

element('form').addEventListener('submit', async (event) => {
  event.preventDefault()
  button.disabled = true
  bar.value = 0
  show('Comparing…')
  try {
    await compare()
  } catch (error) {
    show(error instanceof HushsetError ? `${error.code}: ${error.message}` : String(error))
  }
  button.disabled = false
})

list.value = contacts.join('\n')
button.disabled = false
