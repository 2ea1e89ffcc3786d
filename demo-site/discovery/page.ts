/** The contact discovery page. */

import type { Progress } from 'hushset'
import { emailOrPhone } from '../data/normalize.js'
import { showCode } from '../ui/code.js'
import { byId } from '../ui/dom.js'
import { count } from '../ui/format.js'
import { runOnSubmit } from '../ui/task.js'
import { enteredContacts, setUpInput } from './input.js'
import { showSearch } from './results.js'
import { search } from './search.js'
import { service } from './service.js'

const PHASES: Record<string, string> = {
  input: 'Reading your contacts…',
  blind: 'Blinding your contacts…',
  download: 'Getting the directory…',
  evaluate: 'Asking the server…',
  search: 'Matching on this device…',
}

const CODE = `// On the server
import { buildDirectory, serve } from 'hushset/node'
const directory = await buildDirectory(users, { key, normalize })
await serve({ server, path: '/contacts', directory, quota })

// In the page
import { openDirectory } from 'hushset/discovery'
const remote = await openDirectory('/contacts', { normalize, publicKey })
const { items, labels } = await remote.find(contacts)`

setUpInput()
showCode(byId('code'), CODE)
byId('size').textContent = count(service.size)
byId('quota').textContent = `The server allows ${count(service.hourlyQuota)} an hour.`

runOnSubmit(async (signal, report) => {
  byId('main').classList.remove('searched')
  const contacts = await enteredContacts()
  const normalize = emailOrPhone(byId<HTMLSelectElement>('region').value)
  const skipped = contacts.filter((contact) => !normalize.apply(contact))
  if (skipped.length === contacts.length) {
    throw new Error('None of these is an e-mail address or a phone number. Put one on each line.')
  }
  const onProgress = ({ phase, fraction }: Progress): void => report(PHASES[phase] ?? 'Working…', fraction)
  const summary = showSearch(await search(contacts, { normalize, signal, onProgress }), contacts.length, skipped)
  byId('main').classList.add('searched')
  byId('status').scrollIntoView({ block: 'nearest' })
  return summary
})
