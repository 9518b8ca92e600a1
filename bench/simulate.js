// Made-up experiments with a known truth, judged by the report's own code.
import jStat from "jstat";
import { accuracyEstimator } from "../dist/rig/analysis/metrics.js";
import { bettingSequence } from "../dist/rig/analysis/stats/betting.js";
import { judge } from "../dist/rig/analysis/stats/verdict.js";
import { seededRandom } from "../dist/rig/util/random.js";

export const MARGIN = 0.1;
const EPSILON = 1e-9;

/**
 * Each draws one task's two true rates, given their means.
 * - even: every task is as hard as the next.
 * - uneven: a task is easy or hard on both sides, by as much as the means allow.
 * - broken: the worse side always fails some tasks, and is the same on the rest.
 */
export const DIFFICULTIES = {
  even: (rates) => rates,
  uneven(rates, random) {
    const side = random.pick([-1, 1]);
    return rates.map((rate) => rate + side * Math.min(rate, 1 - rate));
  },
  broken(rates, random) {
    const [best, draw] = [Math.max(...rates), random.float()];
    return rates.map((rate) => (draw < rate / best ? best : 0));
  },
};

function drawTask({ rates, difficulty = "even", repeats = 1 }, random) {
  return DIFFICULTIES[difficulty](rates, random).map((rate) =>
    Array.from({ length: repeats }, () => ({ correct: random.float() < rate })),
  );
}

export const verdictOf = (estimator, good = 1) =>
  judge([estimator], { margin: MARGIN, good }, { project: false })[0];

/** A true difference right on the margin is not inside it. */
function isFalse({ verdict }, truth, good = 1) {
  if (verdict === null) return false;
  if (verdict === "equivalent") return Math.abs(truth) >= MARGIN - EPSILON;
  return verdict !== "inconclusive" && (verdict === "better" ? 1 : -1) * good * truth <= EPSILON;
}

/** A result counts once, unless it has a `weight`. */
export function summary(results, truth, good) {
  const weightOf = (some) => some.reduce((total, { weight = 1 }) => total + weight, 0);
  const share = (test) => weightOf(results.filter(test)) / weightOf(results);
  const falsely = (verdict) =>
    share((result) => result.verdict === verdict && isFalse(result, truth, good));
  return {
    coverage: share(
      ({ low, high }) => low === null || (low - EPSILON <= truth && truth <= high + EPSILON),
    ),
    falseVerdicts: share((result) => isFalse(result, truth, good)),
    falseBetter: falsely("better"),
    falseWorse: falsely("worse"),
    falseEquivalent: falsely("equivalent"),
    withheld: share(({ verdict }) => verdict === null),
    equivalent: share(({ verdict }) => verdict === "equivalent"),
  };
}

export const randomFor = (cell) => seededRandom(1, JSON.stringify(cell));

/** The same counts give the same result, and most come up many times. */
const known = new Map();
function remembered(key, work) {
  if (!known.has(key)) known.set(key, work());
  return known.get(key);
}

const gainOf = ([a, b]) =>
  a.filter((run) => run.correct).length - b.filter((run) => run.correct).length;

/** One task has so few outcomes that each is weighed by its chance, and nothing is left to sampling. */
export function oneTaskExactly({ rates, repeats }) {
  const counts = Array.from({ length: repeats + 1 }, (_, correct) => correct);
  const runs = (correct) => counts.slice(1).map((nth) => ({ correct: nth <= correct }));
  const [ours, theirs] = rates.map((rate) =>
    counts.map((correct) => jStat.binomial.pdf(correct, repeats, rate)),
  );
  const results = counts.flatMap((a) =>
    counts.map((b) => ({
      ...remembered(`1 ${repeats} ${a},${b}`, () =>
        verdictOf(accuracyEstimator({ unit: "run", pairs: [[runs(a), runs(b)]] })),
      ),
      weight: ours[a] * theirs[b],
    })),
  );
  return summary(results, rates[0] - rates[1]);
}

/** `rates` are the condition's and the baseline's. With one task, `repeats` is the number of units. */
export function fixedDesign(cell, trials) {
  const random = randomFor(cell);
  const results = Array.from({ length: trials }, () => {
    const pairs = Array.from({ length: cell.tasks }, () => drawTask(cell, random));
    const counts =
      cell.tasks > 1 ? pairs.map(gainOf).sort() : pairs[0].map((side) => gainOf([side, []]));
    return remembered(`${cell.tasks} ${cell.repeats} ${counts}`, () =>
      verdictOf(accuracyEstimator({ unit: cell.tasks > 1 ? "task" : "run", pairs })),
    );
  });
  return summary(results, cell.rates[0] - cell.rates[1]);
}

/** Looks after every pair, up to `most`. On one task, pairs are as those of even tasks. */
export function sequentialDesign(cell, trials, most = 1000) {
  const random = randomFor(cell);
  const results = Array.from({ length: trials }, () => {
    const gains = [];
    const counts = [0, 0, 0];
    for (;;) {
      gains.push(gainOf(drawTask(cell, random)));
      counts[gains.at(-1) + 1] += 1;
      const result = remembered(counts.join(), () => verdictOf(bettingSequence(gains)));
      if (result.verdict !== "inconclusive" || gains.length === most)
        return { ...result, pairs: gains.length };
    }
  });
  const stops = results.map(({ pairs }) => pairs).sort((a, b) => a - b);
  return {
    ...summary(results, cell.rates[0] - cell.rates[1]),
    medianPairs: stops[Math.floor(trials / 2)],
  };
}
