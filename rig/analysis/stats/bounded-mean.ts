// The mean of paired differences, each from -1 to 1, for a sample whose size was fixed beforehand.
import { bisect, type Estimator, sumOver, type Tally, tally, twoSidedP } from "./interval.js";
import { Z } from "./wilson.js";

/**
 * The variance of the likeliest distribution on [-1, 1] whose mean is `m` (Owen, 1988). It may put
 * weight on a bound where nothing was seen, so tasks that all tie still leave room for one that won't.
 */
function varianceAt(m: number, counts: Tally, n: number): number {
  const slope = (tilt: number): number => sumOver(counts, (x) => (x - m) / (1 + tilt * (x - m)));
  const side = Math.sign(slope(0));
  const farthest = (1 - 1e-12) * (side / (1 + side * m));
  const tilt = bisect(0, farthest, (each) => side * slope(each) > 0);
  const weight = (x: number): number => 1 / (n * (1 + tilt * (x - m)));
  const unseen = Math.max(0, 1 - sumOver(counts, weight));
  return sumOver(counts, (x) => weight(x) * (x - m) ** 2) + unseen * (side + m) ** 2;
}

/**
 * A score interval, which for one run a side is Tango's (1998). `step` is how far one run moves the
 * sum of the differences: half of it is the correction for continuity.
 */
export function scoreInterval(differences: number[], step: number): Estimator {
  const counts = tally(differences);
  const n = differences.length;
  const difference = sumOver(counts, (x) => x) / n;
  return (scale) => {
    const zAt = (m: number): number => {
      const gap = Math.abs(difference - m) - step / (2 * n * scale);
      if (gap <= 0) return 0;
      return Math.abs(m) === 1 ? Infinity : gap / Math.sqrt(varianceAt(m, counts, n) / (n * scale));
    };
    const plausible = (m: number): boolean => zAt(m) <= Z;
    return {
      difference,
      low: bisect(difference, -1, plausible),
      high: bisect(difference, 1, plausible),
      p: twoSidedP(zAt(0)),
    };
  };
}
