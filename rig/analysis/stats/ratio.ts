// The ratio of two means, such as turns or dollars, with an interval for its logarithm by the delta
// method. A mean of each run's own log ratio would have no value for a run with no calls.
import jStat from "jstat";
import { sum } from "../../util/collections.js";
import { ALPHA, bisect, type Estimator } from "./interval.js";
import { Z } from "./wilson.js";

/** As if one more unit had doubled and another had halved, so that ties don't give zero width. */
const IMAGINED_SQUARES = 2 * Math.LN2 ** 2;
/** Makes the sequence narrowest at about 50 units. */
const TUNING = 0.16;

/** In place of z, valid at every n for large n. Waudby-Smith et al. (2024), theorem 2.2. */
function sequenceWidth(n: number, alpha: number): number {
  const time = n * TUNING;
  return Math.sqrt(((2 * (time + 1)) / time) * Math.log(Math.sqrt(time + 1) / alpha));
}

const meanOf = (values: number[]): number => sum(values) / values.length;

/**
 * `difference` is the ratio less 1. Paired samples are in step. Undefined if either mean is zero.
 */
export function logRatio(
  a: number[],
  b: number[],
  { paired, sequential }: { paired: boolean; sequential: boolean },
): Estimator | undefined {
  const [meanA, meanB] = [meanOf(a), meanOf(b)];
  if (!(meanA > 0 && meanB > 0)) return undefined;
  const log = Math.log(meanA / meanB);
  const residuals = paired
    ? [a.map((value, index) => value / meanA - (b[index] as number) / meanB)]
    : [a.map((value) => value / meanA - 1), b.map((value) => value / meanB - 1)];
  // Where most units are zero, a typical one of the others is many times the mean.
  const rarity = Math.max(...[a, b].map((values) => values.length / values.filter(Boolean).length));
  const imagined = IMAGINED_SQUARES * rarity ** 2;
  const samples = residuals.map((each) => ({
    n: each.length,
    squares: sum(each.map((x) => x ** 2)),
  }));
  return (scale) => {
    const variance = sum(
      samples.map(
        ({ n, squares }) =>
          (scale * squares + imagined / samples.length) / (n * scale * (n * scale - 1)),
      ),
    );
    const n = scale * Math.min(a.length, b.length);
    const t = jStat.studentt.inv(1 - ALPHA / 2, n - 1);
    const width = (alpha: number): number => t * (sequential ? sequenceWidth(n, alpha) / Z : 1);
    const seen = Math.abs(log) / Math.sqrt(variance);
    const half = width(ALPHA) * Math.sqrt(variance);
    return {
      difference: Math.expm1(log),
      low: Math.expm1(log - half),
      high: Math.expm1(log + half),
      p: sequential
        ? bisect(0, 1, (alpha) => width(alpha) >= seen)
        : Math.min(1, 2 * jStat.studentt.cdf(-seen, n - 1)),
    };
  };
}
