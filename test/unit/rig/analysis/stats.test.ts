import fc from "fast-check";
import { expect, test } from "vitest";
import { fixedDesign, sequentialDesign } from "../../../../bench/simulate.js";
import { amountDesign } from "../../../../bench/simulate-amounts.js";
import { withExclusions } from "../../../../bench/simulate-exclusions.js";
import { bettingSequence } from "../../../../rig/analysis/stats/betting.js";
import { scoreInterval } from "../../../../rig/analysis/stats/bounded-mean.js";
import { holm } from "../../../../rig/analysis/stats/holm.js";
import { mcnemar, newcombe, passHatK } from "../../../../rig/analysis/stats/proportions.js";
import { logRatio } from "../../../../rig/analysis/stats/ratio.js";
import { judge } from "../../../../rig/analysis/stats/verdict.js";
import { wilson, Z } from "../../../../rig/analysis/stats/wilson.js";
import { SEEDED } from "../../../support/seeded.ts";

const score = (correct, n) => ({ correct, n });
const bounds = (estimator) => [estimator(1).low, estimator(1).high];
const RULES = { margin: 0.1, good: 1 };

// As statsmodels 0.13.5 gives them.
test.each([
  ["Wilson 5/5", wilson(score(5, 5)), [0.565518, 1]],
  ["Wilson 0/7", wilson(score(0, 7)), [0, 0.35433]],
  ["Wilson 79/91", wilson(score(79, 91)), [0.783513, 0.922929]],
  ["Newcombe 5/5 - 5/5", bounds(newcombe(score(5, 5), score(5, 5))), [-0.434482, 0.434482]],
  ["Newcombe 0/7 - 5/5", bounds(newcombe(score(0, 7), score(5, 5))), [-1, -0.439353]],
  ["Newcombe 56/70 - 48/80", bounds(newcombe(score(56, 70), score(48, 80))), [0.052431, 0.333873]],
  ["McNemar 9 and 2", [mcnemar(9, 2), mcnemar(2, 9)], [0.06543, 0.06543]],
  ["Holm", holm([0.01, 0.04, 0.03]), [0.03, 0.06, 0.06]],
  ["pass^3 of 8/10", [passHatK(score(8, 10), 3)], [0.466667]],
])("%s has its reference value", (_, values, expected) => {
  expect(values.map((value) => Number(value.toFixed(6)))).toEqual(expected);
});

test.each([
  [5, 5, 5, 5, "inconclusive"],
  [40, 40, 40, 40, "equivalent"],
  [0, 7, 5, 5, "worse"],
  [5, 5, 0, 7, "better"],
])("%i/%i against %i/%i on one task is %s", (a, n, b, m, verdict) => {
  expect(judge([newcombe(score(a, n), score(b, m))], RULES)[0].verdict).toBe(verdict);
});

test("5/5 against 5/5 would be settled at the size where Wilson's bound meets the margin", () => {
  const [{ scale }] = judge([newcombe(score(5, 5), score(5, 5))], RULES);
  expect(5 * scale).toBeCloseTo(9 * Z ** 2, 3);
});

test("a difference that stands alone may not survive Holm's correction", () => {
  const [slight, none] = [
    newcombe(score(56, 70), score(52, 80)),
    newcombe(score(5, 9), score(5, 9)),
  ];
  expect(judge([slight], RULES)[0].verdict).toBe("better");
  expect(judge([slight, none], RULES)[0].verdict).toBe("inconclusive");
});

test("with no correction, the score interval has Tango's closed forms", () => {
  expect(scoreInterval(Array(10).fill(0), 0)(1).high).toBeCloseTo(Z ** 2 / (10 + Z ** 2), 6);
  // McNemar's statistic is 7 / sqrt(11).
  const gains = [...Array(9).fill(1), -1, -1, ...Array(20).fill(0)];
  expect(scoreInterval(gains, 0)(1).p).toBeCloseTo(0.034808, 5);
});

const gains = fc.array(fc.constantFrom(-1, -0.5, 0, 0, 0, 1 / 3, 1), {
  minLength: 1,
  maxLength: 60,
  size: "max",
});

test.each([
  ["score", (values) => scoreInterval(values, 1)],
  ["betting", bettingSequence],
])(
  "the %s interval holds its mean, mirrors, narrows with data and agrees with its p",
  (_, estimate) => {
    fc.assert(
      fc.property(gains, (values) => {
        const { difference, low, high, p } = estimate(values)(1);
        expect(
          -1 <= low && low <= difference && difference <= high && high <= 1 && low < high,
        ).toBe(true);
        expect(low > 0 || high < 0).toBe(p < 0.05);
        expect(estimate(values.map((value) => -value).reverse())(1).high).toBeCloseTo(-low, 6);
        const twice = estimate([...values, ...values])(1);
        expect(twice.high - twice.low).toBeLessThanOrEqual(high - low);
        expect(estimate(values)(2).low).toBeCloseTo(twice.low, 6);
      }),
      SEEDED,
    );
  },
);

test("a ratio of amounts has no unit, allows a run with none, and is never of zero width", () => {
  const amounts = fc.array(fc.tuple(fc.nat(9), fc.integer({ min: 1, max: 9 })), {
    minLength: 10,
    maxLength: 30,
  });
  fc.assert(
    fc.property(
      amounts,
      fc.record({ paired: fc.boolean(), sequential: fc.boolean() }),
      (pairs, design) => {
        fc.pre(pairs.some(([a]) => a > 0));
        const inUnits = (unit) =>
          logRatio(
            pairs.map(([a]) => a * unit),
            pairs.map(([, b]) => b * unit),
            design,
          )(1);
        const { difference, low, high, p } = inUnits(1);
        expect(low < difference && difference < high).toBe(true);
        expect(inUnits(0.001).high).toBeCloseTo(high, 6);
        expect(low > 0 || high < 0).toBe(p < 0.05);
      },
    ),
    SEEDED,
  );
});

test.each([
  { rates: [0.9, 1], tasks: 10, difficulty: "broken" },
  { rates: [0.8, 0.8], tasks: 20, repeats: 3, difficulty: "uneven" },
  { rates: [0.5, 0.8], tasks: 50 },
  { rates: [0.6, 0.9], tasks: 1, repeats: 20 },
])("in simulation, a fixed design covers the truth: %j", (cell) => {
  expect(fixedDesign(cell, 1000).coverage).toBeGreaterThanOrEqual(0.93);
});

test("in simulation, stopping at the first verdict is seldom wrong, and soon right", () => {
  for (const rates of [
    [0.8, 0.8],
    [0.9, 1],
  ])
    expect(sequentialDesign({ rates }, 100, 200).falseVerdicts).toBeLessThanOrEqual(0.05);
  expect(sequentialDesign({ rates: [0.5, 0.8] }, 200).medianPairs).toBeLessThanOrEqual(60);
});

test.each(["ties, but a tenth double", "ties, but a tenth take ten times as much"])(
  "in simulation, a ratio covers the typical task's on ten tasks: %s",
  (amounts) => {
    expect(amountDesign({ amounts, tasks: 10 }, 1000).coverage).toBeGreaterThanOrEqual(0.95);
  },
);

test.each([
  "the condition's wrong runs",
  "the condition's wrong runs, each made again until it ends",
])("in simulation, no verdict comes of losing %s", (loss) => {
  const { ifLeftOut, falseVerdicts } = withExclusions({ loss, tasks: 50, rates: [0.9, 1] }, 100);
  expect(ifLeftOut).toBeGreaterThan(0.4);
  expect(falseVerdicts).toBeLessThanOrEqual(0.05);
});

test("ties in an amount that few runs have leave its interval wide", () => {
  const calls = Array.from({ length: 96 }, (_, index) => Number(index < 8));
  const { high } = logRatio(calls, calls, { paired: true, sequential: false })(1);
  // One more call in nine would be 12.5% more.
  expect(high).toBeGreaterThan(0.125);
});
