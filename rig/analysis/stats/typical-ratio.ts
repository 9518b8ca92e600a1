// The typical ratio of paired amounts. A mean has no interval that holds, as a rare run that the
// sample missed could be of any length. So this is Huber's (1964) estimate for the log ratios, in
// which no pair pulls harder than one at twice or half the estimate.
import { bettingP } from "./betting.js";
import {
  ALPHA,
  bisect,
  type Estimator,
  sumOver,
  type Tally,
  tally,
  twoSidedP,
} from "./interval.js";

const LARGEST_PULL = Math.LN2;

/** A pair with none on one side has no ratio, and counts as doubled or halved. */
const logRatioOf = (a: number, b: number): number =>
  a > 0 && b > 0 ? Math.log(a / b) : Math.sign(a - b) * LARGEST_PULL;

/**
 * A score test of "the pulls have a mean of zero". Its variance is of the sample with just enough
 * weight added at the far bound to make that so, which leaves room for pairs that were not seen.
 */
function scoreP(pulls: Tally, mean: number, n: number, scale: number): number {
  const gap = Math.abs(mean);
  if (gap === 0) return 1;
  const variance = (sumOver(pulls, (x) => x * x) / n + gap) / (1 + gap);
  return twoSidedP(gap / Math.sqrt(variance / (n * scale)));
}

/** `difference` is the ratio less 1. The samples are in step. */
export function typicalRatio(a: number[], b: number[], sequential: boolean): Estimator {
  const logs = tally(a.map((value, index) => logRatioOf(value, b[index] as number)));
  const pullAt = (centre: number, log: number): number =>
    Math.max(-1, Math.min(1, (log - centre) / LARGEST_PULL));
  const meanPull = (centre: number): number =>
    sumOver(logs, (log) => pullAt(centre, log)) / a.length;
  const [least, most] = [logs[0]?.[0] ?? 0, logs.at(-1)?.[0] ?? 0];
  // Where the pairs fall in two far groups, the pulls cancel over a stretch. This is its middle.
  const centre =
    (bisect(least, most, (each) => meanPull(each) > 0) +
      bisect(most, least, (each) => meanPull(each) < 0)) /
    2;
  return (scale) => {
    const pAt = (each: number): number => {
      const pulls = logs.map(([log, count]): Tally[number] => [pullAt(each, log), count]);
      const mean = sumOver(pulls, (x) => x) / a.length;
      return sequential
        ? bettingP(pulls, 0, Math.sign(mean), scale)
        : scoreP(pulls, mean, a.length, scale);
    };
    const plausible = (each: number): boolean => pAt(each) > ALPHA;
    return {
      difference: Math.expm1(centre),
      low: Math.expm1(bisect(centre, least - LARGEST_PULL, plausible)),
      high: Math.expm1(bisect(centre, most + LARGEST_PULL, plausible)),
      p: pAt(0),
    };
  };
}
