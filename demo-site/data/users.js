/** The demo service's users. Every address is in a domain or a number range that is reserved for examples. */

const USER_COUNT = 100_000
const AREA_CODES = [202, 206, 212, 303, 312, 415, 503, 512, 617, 808]
const MOODS = 'brisk calm eager fuzzy gentle jolly keen lucid mellow nimble quiet swift tidy vivid witty zesty plucky'
const ANIMALS =
  'badger bison egret ferret gecko heron ibex koala lemur lynx marmot newt otter puffin quokka tapir walrus wombat yak'

/** @returns {Array<[contact: string, handle: string]>} */
export function users() {
  const contacts = []
  for (const area of AREA_CODES) for (let line = 100; line < 150; line++) contacts.push(`+1${area}5550${line}`)
  for (let line = 900_000; line < 900_500; line++) contacts.push(`+447700${line}`)
  for (let number = 1; contacts.length < USER_COUNT; number++) contacts.push(`user${number}@example.com`)

  // The two lengths share no factor, so each pair of words comes round once for each number.
  const [moods, animals] = [MOODS.split(' '), ANIMALS.split(' ')]
  return contacts.map((contact, at) => {
    const round = Math.floor(at / (moods.length * animals.length)) + 1
    return [contact, `@${moods[at % moods.length]}_${animals[at % animals.length]}${round}`]
  })
}
