// Prints figures as the rows of a Markdown table, and says which targets they miss.

export const missed = []

let section

export function heading(title) {
  section = title.split(',')[0]
  console.log(`\n### ${title}\n\n| Work | Measured | Target | Detail |\n|---|---|---|---|`)
}

export const megabytes = (bytes) => bytes / 1e6

const show = (value) => Number(value.toPrecision(3))

/** `target` is `{ atMost }` or `{ atLeast }`, or nothing for a figure that is only reported. A `mark` is a further aim. */
export function row(work, value, unit, { atMost, atLeast, mark } = {}, detail = '') {
  const target = atMost === undefined ? atLeast && `≥ ${atLeast}${unit}` : `≤ ${atMost}${unit}`
  const isMissed = value > atMost || value < atLeast
  if (isMissed) missed.push(`${section}: ${work}`)
  const further = mark ? `; next mark ${mark}${unit}, ${value > mark ? 'not reached' : 'reached'}` : ''
  console.log(
    `| ${work} | ${show(value)}${unit} | ${target ?? ''}${isMissed ? ', **missed**' : ''}${further} | ${detail} |`,
  )
}

export function detail({ cpuMs, firstCpuMs, wallMs, bytes }) {
  const traffic = bytes > 0 ? `, ${show(megabytes(bytes))} MB` : ''
  const first = firstCpuMs ? ` (first run ${show(firstCpuMs)})` : ''
  return `${show(cpuMs)} ms CPU${first}, ${show(wallMs)} ms elapsed${traffic}`
}
