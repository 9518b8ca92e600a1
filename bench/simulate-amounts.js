// Made-up turns, tokens or dollars, with a known truth.
import { amountData } from "../dist/rig/analysis/metrics.js";
import { randomFor, summary, verdictOf } from "./simulate.js";

const spread = (random, sd) =>
  Math.exp(
    sd * Math.sqrt(-2 * Math.log(1 - random.float())) * Math.cos(2 * Math.PI * random.float()),
  );

const logNormal = (ratio, sd = 0.4) => ({
  typical: ratio - 1,
  mean: ratio - 1,
  draw: (random, size = spread(random, 0.7)) => [
    ratio * size * spread(random, sd),
    size * spread(random, sd),
  ],
});

/**
 * A `share` of tasks take `times` as much, and the rest `usual` times. The typical log ratio is where
 * the pulls cancel: each of the few pulls with at most ln 2, and each of the rest with its distance.
 */
function mixed(share, times, usual = 1) {
  const apart = Math.log(times / usual);
  const shift = Math.min(share * Math.abs(apart), (share * Math.LN2) / (1 - share));
  return {
    typical: usual * Math.exp(Math.sign(apart) * shift) - 1,
    mean: share * times + (1 - share) * usual - 1,
    draw: (random) => [20 * (random.float() < share ? times : usual), 20],
  };
}

/** Each draws one task's two amounts. `typical` and `mean` are the true ratios, less 1. */
export const AMOUNTS = {
  "log-normal, the same": logNormal(1),
  "log-normal, 10% more": logNormal(1.1, 0.1),
  "log-normal, 25% more": logNormal(1.25),
  "ties, but a tenth double": mixed(0.1, 2),
  "ties, but a seventh double": mixed(1 / 7, 2),
  "ties, but a tenth take ten times as much": mixed(0.1, 10),
  "7% less, but a tenth take ten times as much": mixed(0.1, 10, 2 ** (-1 / 9)),
};

/** A sequential design is looked at after every task from the tenth, and stops at its first verdict. */
export function amountDesign(cell, trials) {
  const random = randomFor(cell);
  const { tasks, sequential = false } = cell;
  const { typical, mean, draw } = AMOUNTS[cell.amounts];
  const results = Array.from({ length: trials }, () => {
    const all = Array.from({ length: tasks }, () => draw(random).map((turns) => [{ turns }]));
    for (let seen = sequential ? 10 : tasks; ; seen += 1) {
      const pairs = all.slice(0, seen);
      const result = verdictOf(
        amountData("turns", { unit: "task", pairs, sequential }).estimator,
        -1,
      );
      if (result.verdict !== "inconclusive" || seen === tasks) return result;
    }
  });
  return { ...summary(results, typical, -1), meanCoverage: summary(results, mean, -1).coverage };
}
