import type { Answer, Facts, Range } from "./facts.js";

const MOST_TRIES = 2000;

/** Takes away the error of binary fractions, as in 3 * 0.1. */
const rounded = (value: number): number =>
  Number.isInteger(value) ? value : Number(value.toPrecision(15));

const isMultiple = (value: number, of: number): boolean =>
  Number.isInteger(value) && Number.isInteger(of)
    ? value % of === 0
    : Number.isInteger(rounded(value / of));

/** The multiples of `step` in a range and just outside it, from the nearest to 1 outwards. */
function* multiplesIn({ low, high }: Range, step: number): Generator<number> {
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  const start = Math.min(Math.max(1, first), last);
  for (let away = 0; start + away <= last || start - away >= first; away += 1) {
    yield rounded((start + away) * step);
    yield rounded((start - away) * step);
  }
}

function fractionsIn({ low, high }: Range): number[] {
  const near = Math.min(Math.max(0, low), high);
  const width = Math.min(1, high - low);
  const shares = [0.5, 0.25, 0.75, 0.1, 0.123, 0.1234567];
  return [low, high].concat(
    shares.flatMap((share) => [near + share * width, near - share * width].map(rounded)),
  );
}

export function findNumber(facts: Facts, isInteger: boolean): Answer {
  const range = facts.range();
  const { low, high, excluded } = range;
  const steps = facts.passed("multiple").map(({ of }) => of);
  const avoided = facts.failed("multiple").map(({ of }) => of);
  const fits = (value: number): boolean =>
    Number.isFinite(value) &&
    Number.isInteger(value) === isInteger &&
    value >= low &&
    value <= high &&
    !excluded.includes(value) &&
    facts.listsAllow(value) &&
    steps.every((step) => isMultiple(value, step)) &&
    !avoided.some((step) => isMultiple(value, step));

  const listed = (facts.listed() as number[] | undefined) ?? (low >= high ? [low] : undefined);
  if (listed) {
    const value = listed.find(fits);
    return value === undefined ? "none" : { value };
  }

  const divisors = isInteger ? [1, ...steps] : steps;
  if (!isInteger && steps.some(Number.isInteger)) return "none";
  if (avoided.some((step) => divisors.some((divisor) => isMultiple(divisor, step)))) return "none";
  if (divisors.length === 0) {
    const value = fractionsIn(range).find(fits);
    return value === undefined ? "unsure" : { value };
  }

  // Validators divide in binary, so to them 0.3 is no multiple of 0.1, and makes a poor example.
  const dividesExactly = (value: number): boolean =>
    steps.every((step) => Number.isInteger(value / step));
  let [tries, exists] = [0, false];
  for (const value of multiplesIn(range, Math.max(...divisors))) {
    if (fits(value) && dividesExactly(value)) return { value: value || 0 };
    exists ||= fits(value);
    tries += 1;
    if (tries > MOST_TRIES) return "unsure";
  }
  return exists ? "unsure" : "none";
}
