// A confidence sequence for the mean of differences from -1 to 1: it holds at every sample size at
// once, so an experiment may stop whenever it likes. Waudby-Smith and Ramdas (2024).
import { ALPHA, bisect, type Estimator, sumOver, type Tally, tally } from "./interval.js";

/** Each gambler always stakes one share of their wealth, so the order of the data doesn't matter. */
const STAKES = [0.06, 0.15, 0.3, 0.5, 0.7, 0.9];

/**
 * The p-value of "the mean is `m`": 1 over the wealth of gamblers who bet, half each way, that it is
 * not. If it is, none expects to gain. `side` is the sign of the sample's mean less `m`.
 */
export function bettingP(counts: Tally, m: number, side: number, scale: number): number {
  if (side === 0) return 1;
  const payoff = (x: number): number => (side * (x - m)) / Math.max(1 + side * m, 1e-12);
  let total = 0;
  // Those who bet the other way have lost, and leaving them out only errs on the safe side.
  for (const stake of STAKES)
    total += Math.exp(scale * sumOver(counts, (x) => Math.log1p(stake * payoff(x))));
  return Math.min(1, (2 * STAKES.length) / total);
}

export function bettingSequence(differences: number[]): Estimator {
  const counts = tally(differences);
  const difference = sumOver(counts, (x) => x) / differences.length;
  return (scale) => {
    const pAt = (m: number): number => bettingP(counts, m, Math.sign(difference - m), scale);
    const plausible = (m: number): boolean => pAt(m) > ALPHA;
    return {
      difference,
      low: bisect(difference, -1, plausible),
      high: bisect(difference, 1, plausible),
      p: pAt(0),
    };
  };
}
