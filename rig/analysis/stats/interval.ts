import jStat from "jstat";

export const ALPHA = 0.05;

/** A difference with its 95% interval, and the two-sided p-value of "there is none". */
export interface Estimate {
  difference: number;
  low: number;
  high: number;
  p: number;
}

/** The estimate if the same data were seen `scale` times over. 1 gives the real one. */
export type Estimator = (scale: number) => Estimate;

/** `main`, with an interval that spans both, so that it gives only a verdict that both would. */
export function widened(main: Estimator, other: Estimator): Estimator {
  return (scale) => {
    const [a, b] = [main(scale), other(scale)];
    return {
      difference: a.difference,
      low: Math.min(a.low, b.low),
      high: Math.max(a.high, b.high),
      p: a.difference * b.difference > 0 ? Math.max(a.p, b.p) : 1,
    };
  };
}

export const twoSidedP = (z: number): number =>
  Math.min(1, 2 * jStat.normal.cdf(-Math.abs(z), 0, 1));

/** The point between `inside` and `outside` at which `holds` stops being true. */
export function bisect(inside: number, outside: number, holds: (x: number) => boolean): number {
  let [near, far] = [inside, outside];
  if (holds(far)) return far;
  for (let step = 0; step < 36; step += 1) {
    const middle = (near + far) / 2;
    if (holds(middle)) near = middle;
    else far = middle;
  }
  return (near + far) / 2;
}

export type Tally = [value: number, count: number][];

/** Sorted, so that no result depends on the order of the records. */
export function tally(values: number[]): Tally {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a], [b]) => a - b);
}

export function sumOver(counts: Tally, term: (value: number) => number): number {
  let total = 0;
  for (const [value, count] of counts) total += count * term(value);
  return total;
}
