/** The visitor's contacts: samples, typed text or a file, all of which end up in one text box. */

import { phone } from 'hushset/normalize'
import { byId } from '../ui/dom.js'
import { clearError, showError } from '../ui/errors.js'
import { byteSize, count, plural } from '../ui/format.js'
import { contactsInFile, contactsInText } from './contacts.js'

const MAX_CONTACTS = 5000
const MAX_FILE_BYTES = 20e6

const SAMPLES = [
  'user1729@example.com',
  'dentist@example.org',
  '(202) 555-0143',
  'User42424@Example.com',
  '+44 7700 900123',
  'book-club@example.net',
  '415-555-0188',
  'user90210@example.com',
  'plumber@example.org',
  '+1 617 555 0107',
]

const box = byId<HTMLTextAreaElement>('contacts')

function checkCount(contacts: string[]): string[] {
  if (contacts.length <= MAX_CONTACTS) return contacts
  throw new Error(`That is ${count(contacts.length)} contacts, and this demo takes ${count(MAX_CONTACTS)} at a time.`)
}

export async function enteredContacts(): Promise<string[]> {
  const contacts = checkCount(await contactsInText(box.value))
  if (contacts.length > 0) return contacts
  box.focus()
  throw new Error('Add some contacts first: type them, choose a file, or use the samples.')
}

function fill(contacts: string[], source: string): void {
  box.value = contacts.join('\n')
  byId('source').textContent = `${plural(contacts.length, 'contact')} from ${source}`
  clearError()
}

async function readFiles(files: File[]): Promise<void> {
  let contacts: string[] = []
  for (const file of files) {
    try {
      if (file.size > MAX_FILE_BYTES) throw new Error(`It is larger than ${byteSize(MAX_FILE_BYTES)}.`)
      contacts = checkCount(contacts.concat(await contactsInFile(file)))
    } catch (error) {
      return showError(new Error(`Could not use ${file.name}. ${(error as Error).message}`))
    }
  }
  if (files.length > 0) fill(contacts, files.map(({ name }) => name).join(', '))
}

/** A file dropped anywhere is taken, or the browser would leave the page to show it. */
function acceptDrops(): void {
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      box.classList.toggle('dropping', type === 'dragover')
      if (type === 'drop') void readFiles([...event.dataTransfer.files])
    })
  }
}

/** Every country that the phone normaliser accepts. */
function regionOptions(): HTMLOptionElement[] {
  const [letters, names] = [[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'], new Intl.DisplayNames('en', { type: 'region' })]
  const optionFor = (region: string): HTMLOptionElement[] => {
    try {
      phone({ region })
      return [new Option(names.of(region), region, region === 'US', region === 'US')]
    } catch {
      return []
    }
  }
  const options = letters.flatMap((first) => letters.flatMap((second) => optionFor(first + second)))
  return options.sort((a, b) => a.text.localeCompare(b.text))
}

export function setUpInput(): void {
  const picker = byId<HTMLInputElement>('file')
  const useSamples = (): void => fill(SAMPLES, 'the samples')
  byId('limits').textContent = `Up to ${count(MAX_CONTACTS)} contacts, or a file of ${byteSize(MAX_FILE_BYTES)}.`
  byId('region').append(...regionOptions())
  byId('samples').addEventListener('click', useSamples)
  byId('choose').addEventListener('click', () => picker.click())
  picker.addEventListener('change', () => {
    void readFiles([...(picker.files ?? [])])
    picker.value = ''
  })
  box.addEventListener('input', () => byId('source').replaceChildren())
  acceptDrops()
  useSamples()
}
