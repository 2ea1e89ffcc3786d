// Random programs for `compute`, and a plain evaluator with the builder's methods, so that one function describes both.

import fc from 'fast-check'

const plain = (operand) => (operand instanceof Plain ? operand.value : BigInt(operand))

class Plain {
  constructor(value) {
    this.value = value
  }
  add = (other) => new Plain(this.value + plain(other))
  sub = (other) => new Plain(this.value - plain(other))
  mul = (other) => new Plain(this.value * plain(other))
  eq = (other) => new Plain(this.value === plain(other))
  ne = (other) => new Plain(this.value !== plain(other))
  lt = (other) => new Plain(this.value < plain(other))
  lte = (other) => new Plain(this.value <= plain(other))
  gt = (other) => new Plain(this.value > plain(other))
  gte = (other) => new Plain(this.value >= plain(other))
  and = (other) => new Plain(this.value && other.value)
  or = (other) => new Plain(this.value || other.value)
  not = () => new Plain(!this.value)
  select = (ifTrue, ifFalse) => new Plain(plain(this.value ? ifTrue : ifFalse))
}

function plainMatches(rows, groups) {
  const sorted = (value) => rows.map((row) => plain(value(row))).sort((a, b) => Number(a - b))
  return {
    where: (condition) =>
      plainMatches(
        rows.filter((row) => condition(row).value),
        groups,
      ),
    groupBy: (category) =>
      Array.from({ length: groups }, (_, index) => plainMatches(rows.filter((row) => category(row).eq(index).value))),
    count: () => new Plain(BigInt(rows.length)),
    sum: (value) => new Plain(sorted(value).reduce((sum, term) => sum + term, 0n)),
    min: (value, ifNone) => new Plain(sorted(value)[0] ?? plain(ifNone)),
    max: (value, ifNone) => new Plain(sorted(value).at(-1) ?? plain(ifNone)),
  }
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]))
const opened = (output) =>
  output instanceof Plain ? output.value : Array.isArray(output) ? output.map(opened) : mapValues(output, opened)

/** What `describe` gives on two lists of pairs. `groups` is how many `groupBy` makes. */
export function plainCompute(describe, [ours, theirs], groups) {
  const [known, secrets] = [new Map(theirs), (values) => mapValues(values, (value) => new Plain(BigInt(value)))]
  const rows = ours
    .filter(([item]) => known.has(item))
    .map(([item, values]) => ({ receiver: secrets(values), sender: secrets(known.get(item)) }))
  return opened(describe(plainMatches(rows, groups)))
}

/** Expressions, as functions of whatever the `leaves` take. */
function expressions(leaves) {
  const aConstant = fc
    .oneof(fc.integer({ min: -3, max: 3 }), fc.bigInt(-(2n ** 40n), 2n ** 40n))
    .map((value) => () => value)
  const call = (methods, ...operands) =>
    fc.tuple(fc.constantFrom(...methods), ...operands).map(
      ([method, first, ...rest]) =>
        (given) =>
          first(given)[method](...rest.map((operand) => operand(given))),
    )
  const deeper = (...choices) => fc.oneof({ maxDepth: 2, depthIdentifier: 'expression' }, ...choices)
  return fc.letrec((tie) => ({
    operand: fc.oneof(aConstant, tie('int')),
    int: deeper(
      leaves,
      call(['add', 'sub', 'mul'], tie('int'), tie('operand')),
      call(['select'], tie('bool'), tie('operand'), tie('operand')),
    ),
    bool: deeper(
      call(['eq', 'ne', 'lt', 'lte', 'gt', 'gte'], tie('int'), tie('operand')),
      call(['and', 'or'], tie('bool'), tie('bool')),
      call(['not'], tie('bool')),
    ),
  }))
}

const perMatch = expressions(
  fc.tuple(fc.constantFrom('receiver', 'sender'), fc.constantFrom('a', 'b')).map(
    ([role, name]) =>
      (match) =>
        match[role][name],
  ),
)
const onTotals = expressions(fc.nat(1).map((index) => (totals) => totals[index]))

const anAggregate = fc
  .tuple(fc.option(perMatch.bool), fc.constantFrom('count', 'sum', 'min', 'max'), perMatch.int, fc.integer())
  .map(
    ([condition, method, value, ifNone]) =>
      (matches) =>
        (condition ? matches.where(condition) : matches)[method](
          ...({ count: [], sum: [value] }[method] ?? [value, ifNone]),
        ),
  )

const aDescription = fc
  .tuple(fc.tuple(anAggregate, anAggregate), onTotals.int, onTotals.bool)
  .map(([aggregates, int, bool]) => (matches) => {
    const totals = aggregates.map((aggregate) => aggregate(matches))
    return { totals, int: int(totals), bool: bool(totals) }
  })

const aRange = fc.constantFrom(
  [0n, 1n],
  [-1n, 0n],
  [-4n, 3n],
  [5n, 9n],
  [0n, 255n],
  [-300n, -2n],
  [-1000n, 70_000n],
  [0n, 2n ** 33n],
)

/** One party's ranges, and a list of pairs within them. */
const aParty = fc.record({ a: aRange, b: aRange }).chain((ranges) => {
  const values = fc.record(mapValues(ranges, (range) => fc.oneof(fc.constantFrom(...range), fc.bigInt(...range))))
  const list = fc.uniqueArray(fc.tuple(fc.nat(11).map(String), values), {
    selector: ([item]) => item,
    size: 'max',
    maxLength: 12,
  })
  return fc.record({ ranges: fc.constant(ranges), list })
})

export const aProgram = fc.record({ receiver: aParty, sender: aParty, describe: aDescription })
