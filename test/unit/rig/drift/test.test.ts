import fc from "fast-check";
import { expect, test } from "vitest";
import { atDistance, driftDesign, MOVED, USUAL } from "../../../../bench/simulate-drift.js";
import {
  distanceOf,
  permutationVariance,
  stratumOf,
} from "../../../../rig/analysis/stats/two-sample.js";
import { actionOf } from "../../../../rig/drift/action.js";
import { testDrift } from "../../../../rig/drift/test.js";
import { factsOf } from "../../../../rig/report/sections/drift.js";
import { sum } from "../../../../rig/util/collections.js";
import { SEEDED } from "../../../support/seeded.ts";

const use = (name, input = {}) => ({ type: "tool_use", id: name, name, input });
const call = (name, input) => actionOf({ content: [use(name, input)] });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const step = (before, after, index = 0) => ({
  run: `run ${index}`,
  task: `task ${index}`,
  turn: 1,
  before,
  after,
});
/** `act` is given the side, the step and the sample's number. */
const stepsOf = (count, samples, act) =>
  times(count, (at) =>
    step(...[0, 1].map((side) => times(samples, (nth) => act(side, at, nth))), at),
  );
const SAME = { ...step([], []), same: true };
const judged = (steps, options = {}) => testDrift(steps, { seed: 1, ...options });

test("an action ignores ids, text and the order of calls and keys", () => {
  const a = actionOf({
    content: [use("get", { id: 1 }), use("find", { b: { y: 1, x: [2] }, a: "" })],
  });
  const b = actionOf({
    content: [
      { type: "text", text: "Let me see." },
      { ...use("find", { a: "", b: { x: [2], y: 1 } }), id: "other" },
      use("get", { id: 1 }),
    ],
  });
  for (const action of [a, b]) {
    expect(action).toMatchObject({
      tools: "find + get",
      keys: "find(a, b) + get(id)",
      values: 'find(a: "", b: {x: [2], y: 1}) + get(id: 1)',
    });
  }
});

test("actions that only look alike are told apart", () => {
  const actions = [
    actionOf({ content: [{ type: "text", text: "7" }], stop: "end_turn" }),
    actionOf({ content: [], stop: "max_tokens" }),
    actionOf({ content: [], stop: "refusal" }),
    call("answers"),
    call("a", { id: 1 }),
    call("a", { id: "1" }),
    call("a", { id: null }),
    call("a", { id: {} }),
    call("a", { "id: 1, x": 1 }),
    call("a", { id: 1, x: 1 }),
    call("a"),
    actionOf({ content: [{ ...use("a"), unparsed: "{id" }] }),
    actionOf({ content: [use("a"), use("a")] }),
  ];
  expect(new Set(actions.map(({ values }) => values)).size).toBe(actions.length);
  expect(actions.slice(0, 4).map(({ tools }) => tools)).toEqual([
    "answers",
    "is cut off",
    "refuses",
    '"answers"',
  ]);
});

test("the distance is unbiased", () => {
  // Every outcome of 2 and 3 samples, weighed by its chance.
  let mean = 0;
  for (let outcome = 0; outcome < 3 ** 5; outcome += 1) {
    const draws = [...outcome.toString(3).padStart(5, "0")];
    const chance = draws.reduce((all, draw, at) => all * (at < 2 ? USUAL : MOVED)[draw], 1);
    mean += chance * distanceOf(stratumOf(draws, 2));
  }
  expect(mean).toBeCloseTo(0.36, 10);
});

test("the permutation variance is that of every way to deal the samples", () => {
  const texts = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 5, maxLength: 8 });
  fc.assert(
    fc.property(texts, fc.constantFrom(2, 3), (samples, first) => {
      const stratum = stratumOf(samples, first);
      const distances = times(2 ** samples.length, (mask) =>
        [...samples.keys()].filter((at) => mask & (1 << at)),
      )
        .filter((chosen) => chosen.length === first)
        .map((chosen) => distanceOf(stratum, chosen));
      expect(sum(distances)).toBeCloseTo(0, 10);
      const variance = sum(distances.map((each) => each ** 2)) / distances.length;
      expect(permutationVariance(stratum)).toBeCloseTo(variance, 10);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test("the p-value is at or just over the exact one", () => {
  // 2 of the 70 ways to deal 8 samples keep the two actions apart.
  const { p, verdict } = judged(stepsOf(1, 4, (side) => call(`tool${side}`)));
  expect(verdict).toBe("changed");
  expect(p).toBeGreaterThanOrEqual(2 / 70);
  expect(p).toBeLessThan(0.045);
  expect(judged(stepsOf(1, 3, (side) => call(`tool${side}`))).verdict).toBe("inconclusive");
});

test("several conditions against one baseline need a smaller p-value", () => {
  const steps = stepsOf(1, 4, (side) => call(`tool${side}`));
  expect(judged(steps, { comparisons: 3 })).toMatchObject({ verdict: "inconclusive", low: 0 });
  const plain = stepsOf(5, 5, (side) => call(`tool${side}`));
  expect(judged(plain, { comparisons: 30 }).verdict).toBe("changed");
});

test.each([
  ["tools", (side) => call(side ? "list_all" : "search"), "search", "list_all"],
  ["keys", (side) => call("a", side ? { q: 1 } : { query: 1 }), "a(query)", "a(q)"],
  ["values", (side) => call("a", { limit: side }), "a(limit: 0)", "a(limit: 1)"],
])("a change in the %s is named at that level", (level, act, before, after) => {
  const result = judged(stepsOf(10, 5, (side, at) => act(at < 2 ? side : 0)));
  expect(result).toMatchObject({ verdict: "changed", level, distance: 0.2 });
  expect(result.movedTasks).toEqual(["task 0", "task 1"]);
  expect(result.steps[0]).toMatchObject({
    distance: 1,
    before: [{ action: before, count: 5 }],
    after: [{ action: after, count: 5 }],
  });
});

test("samples that all tie leave room for an action that was not seen", () => {
  const tied = (samples) => judged(stepsOf(20, samples, () => call("a")));
  const few = tied(2);
  // One step that goes another way 84% of the time ties in 2 samples once in 40.
  expect(few.high).toBeGreaterThan(0.84 ** 2 / 20);
  expect(few).toMatchObject({ verdict: "inconclusive", needed: { samples: 4, moreRequests: 80 } });
  expect([3, 4].map((samples) => tied(samples).verdict)).toEqual(["inconclusive", "unchanged"]);
});

test("steps that are the same bytes count as 0, with no doubt", () => {
  expect(judged([SAME, SAME])).toMatchObject({ verdict: "unchanged", low: 0, high: 0, p: 1 });
  const moved = stepsOf(1, 5, (side) => call(`tool${side}`));
  expect(judged([...moved, SAME])).toMatchObject({ verdict: "changed", distance: 0.5, high: 0.5 });
});

test("steps that lost their samples can't make a verdict of unchanged", () => {
  const lost = step([call("a"), call("a")], []);
  const result = judged([SAME, lost]);
  expect(result).toMatchObject({ verdict: "inconclusive", high: 0.5, dropped: 1 });
  expect(result.steps.map(({ distance }) => distance)).toEqual([0, null]);
  expect(result.needed).toBeUndefined();
  for (const steps of [[], [lost]])
    expect(judged(steps)).toMatchObject({ verdict: "inconclusive", low: 0, high: 1, p: 1 });
});

test("free text that never repeats is named, and is neither changed nor unchanged", () => {
  const result = judged(stepsOf(20, 5, (...id) => call("search", { query: `${id}`, limit: 5 })));
  expect(result).toMatchObject({
    verdict: "inconclusive",
    level: "keys",
    high: 1,
    levels: { tools: { verdict: "unchanged" }, keys: { verdict: "unchanged" } },
    uncompared: [{ tool: "search", pointer: "/query", steps: 20 }],
  });
  expect(result.needed).toBeUndefined();
});

test("free text doesn't hide a change in the argument beside it", () => {
  const act = (side, at, nth) => call("a", { filter: { text: `${[side, at, nth]}`, open: !side } });
  const result = judged(stepsOf(3, 5, act));
  expect(result).toMatchObject({ verdict: "changed", level: "values", distance: 1 });
  expect(result.steps[0].after).toEqual([
    { action: "a(filter: {open: false, text: ...})", count: 5 },
  ]);
});

test("the verdict, p-value and interval agree, in any order of the samples", () => {
  const action = fc
    .tuple(fc.constantFrom("a", "a", "b"), fc.constantFrom("x", "x", "y"), fc.nat(6))
    .map(([tool, key, value]) => call(tool, { [key]: value }));
  const side = fc.oneof(
    fc.array(action, { maxLength: 6 }),
    fc.tuple(action, fc.integer({ min: 2, max: 6 })).map(([one, count]) => times(count, () => one)),
  );
  const anyStep = fc.oneof(
    fc.tuple(side, side).map(([before, after]) => step(before, after)),
    side.map((both) => step(both, both)),
    fc.constant(SAME),
  );
  const options = fc.record({
    margin: fc.constantFrom(0, 0.05, 0.4),
    comparisons: fc.constantFrom(1, 2),
  });
  const seen = new Set();
  fc.assert(
    fc.property(fc.array(anyStep, { maxLength: 6 }), options, (steps, rules) => {
      const result = judged(steps, rules);
      const { verdict, p, low, distance, high } = result;
      seen.add(verdict);
      expect([p <= 0.05, low > 0]).toEqual([verdict === "changed", verdict === "changed"]);
      if (verdict !== "changed") expect(high < rules.margin).toBe(verdict === "unchanged");
      expect(low <= distance && distance <= high && high <= 1).toBe(true);
      const distances = result.steps.flatMap((each) => each.distance ?? []);
      expect(distance * distances.length).toBeCloseTo(sum(distances), 10);
      const reversed = steps.map((each) => ({ ...each, after: each.after.toReversed() }));
      expect(judged(JSON.parse(JSON.stringify(reversed)), rules)).toEqual(result);
    }),
    SEEDED,
  );
  expect(seen.size).toBe(3);
});

// `npm run simulate -- drift` has more cells and more trials.
test.each(["tools", "freeText"])("noise in %s is seldom called changed", (actions) => {
  expect(driftDesign({ actions, steps: 8 }, 300).falseChanged).toBeLessThanOrEqual(0.05);
});

test.each([2, 20])("a change at the margin, in %i steps, lies in the interval", (moved) => {
  const { falseUnchanged, coverage } = driftDesign(atDistance(0.05, { moved, from: [1, 0] }), 60);
  expect(falseUnchanged).toBeLessThanOrEqual(0.05);
  expect(coverage).toBeGreaterThanOrEqual(0.93);
});

test("a shift in 5 of 20 noisy steps is mostly found in 200 requests", () => {
  expect(driftDesign({ moved: 5, to: MOVED }, 100).changed).toBeGreaterThanOrEqual(0.85);
});

test("a distance below 0 is put down to chance", () => {
  const facts = (act) => factsOf({ ...judged(stepsOf(4, 4, act)), requests: 32, model: "any" });
  expect(facts((_side, _at, nth) => call(`tool${nth % 2}`))).toMatch(
    /^Distance -0\.\d+ .* Chance can put it below 0\.$/,
  );
  expect(facts(() => call("tool"))).not.toContain("Chance");
});
