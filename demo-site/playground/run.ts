/** Runs an operation between two sessions in this page, and writes the code that does the same. */

import { type HushsetError, pair, type Role, type Session } from 'hushset'
import { type Entry, KINDS } from './lists.js'
import type { Operation, Options, Result } from './types.js'

export const ROLES = ['receiver', 'sender'] as const

type Method = (input: Entry[], options: object) => Promise<Result>

export async function run(
  { name, circuit }: Operation,
  lists: Record<Role, Entry[]>,
  options: Options,
  signal: AbortSignal,
): Promise<Record<Role, Result>> {
  const sessions = await pair({ signal })
  const call = (session: Session): Promise<Result> =>
    (Reflect.get(session, name) as Method).call(session, lists[session.role], { ...options, circuit: circuit?.value })
  const [receiver, sender] = await Promise.allSettled([call(sessions[0]), call(sessions[1])])
  await Promise.all(sessions.map((session) => session.close()))
  if (receiver.status === 'fulfilled' && sender.status === 'fulfilled') {
    return { receiver: receiver.value, sender: sender.value }
  }
  // The side that found the fault says what it is. The other only hears that its peer stopped.
  const errors = [receiver, sender].flatMap((side): HushsetError[] => (side.status === 'rejected' ? [side.reason] : []))
  throw errors.find(({ remote }) => !remote) ?? errors[0]
}

/** `results` name the fields that each side gets. */
export function codeFor({ name, lists, circuit }: Operation, options: Options, results: Record<Role, Result>): string {
  const written = Object.entries(options).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? `'${value}'` : value}`,
  )
  if (circuit) written.unshift('circuit: affordable')
  const callOf = (role: Role): string => {
    const input = KINDS[lists?.[role] ?? 'items'].variable
    const fields = Object.keys(results[role]).filter((field) => field !== 'stats')
    const call = `await session.${name}(${input}${written.length > 0 ? `, { ${written.join(', ')} }` : ''})`
    return fields.length > 0 ? `const { ${fields.join(', ')} } = ${call}` : call
  }
  return `${circuit ? `// Both sides\n${circuit.code}\n` : ''}// The receiver, in Node or in a page whose origin the sender allows
import { connect } from 'hushset'
const session = await connect('ws://localhost:9000')
${callOf('receiver')}
await session.close()

// The sender, in Node
import { serve } from 'hushset/node'
await serve({ port: 9000 }, async (session) => {
  ${callOf('sender')}
})`
}
