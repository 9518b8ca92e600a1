import jStat from "jstat";
import { bisect, type Estimator, twoSidedP } from "./interval.js";
import { type Score, wilson, Z } from "./wilson.js";

/** `a` less `b`, for independent runs. Newcombe (1998), method 10. */
export function newcombe(a: Score, b: Score): Estimator {
  const [rateA, rateB] = [a.correct / a.n, b.correct / b.n];
  const difference = rateA - rateB;
  return (scale) => {
    const bounds = (z: number): { low: number; high: number } => {
      const [lowA, highA] = wilson({ correct: a.correct * scale, n: a.n * scale }, z);
      const [lowB, highB] = wilson({ correct: b.correct * scale, n: b.n * scale }, z);
      return {
        low: difference - Math.hypot(rateA - lowA, highB - rateB),
        high: difference + Math.hypot(highA - rateA, rateB - lowB),
      };
    };
    const widestWithoutZero = bisect(0, 40, (z) => bounds(z).low > 0 || bounds(z).high < 0);
    return { difference, ...bounds(Z), p: difference === 0 ? 1 : twoSidedP(widestWithoutZero) };
  };
}

/** The exact two-sided test on the pairs that disagree. McNemar (1947). */
export function mcnemar(won: number, lost: number): number {
  if (won === lost) return 1;
  return Math.min(1, 2 * jStat.ibeta(0.5, Math.max(won, lost), Math.min(won, lost) + 1));
}

/** The chance that k runs of a task are all correct: C(c,k) / C(n,k). Yao et al. (2024). */
export function passHatK({ correct, n }: Score, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn += 1) chance *= Math.max(0, correct - drawn) / (n - drawn);
  return chance;
}
