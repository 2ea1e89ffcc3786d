// Two sites merge their blocklists. Neither learns which of its own entries the other already had.

import { pair } from 'hushset'

const [first, second] = await pair()
const [{ items }] = await Promise.all([
  first.union(['spam.example', 'scam.example'], { reveal: 'both' }),
  second.union(['scam.example', 'malware.example'], { reveal: 'both' }),
])
console.log(items) // [ 'spam.example', 'scam.example', 'malware.example' ]
