import { beforeAll, describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { asModels, comparisonIn, folderOf, recordMakers } from "../../../support/edited-records.js";

const near = (value) => expect.closeTo(value, 6);
const usage = (input, cacheWrite, cacheRead, output) => ({ input, cacheWrite, cacheRead, output });
const PAID = {
  peakContext: 900,
  usage: usage(100, 200, 600, 100),
  costUsd: 0.02,
  uncachedCostUsd: 0.05,
};

let report;
const of = (model) => comparisonIn(report, model);

beforeAll(async () => {
  const { real, run, repeats, tasks } = await recordMakers();
  const sides = (count, before, after) => [
    tasks("direct", count, (i) => ({ ...PAID, ...before(i) })),
    tasks("b", count, (i) => ({ ...PAID, ...after(i) })),
  ];
  const same = () => ({});
  const tripled = (count) => sides(count, same, () => ({ turns: 6 }));

  const [lookUp, answer] = real.trace;
  const calling = (input, id = "call_1_0") => ({
    ...lookUp,
    content: [{ ...lookUp.content[0], id, input }],
    calls: [{ ...lookUp.calls[0], id, input }],
  });
  const traced = (condition, repeat, trace, edits) =>
    run(condition, { repeat, trace, turns: trace.length, ...edits });
  const first = calling({ site: "A", model: "B" });
  const saying = (text) => ({ ...answer, content: [{ type: "text", text }] });

  const records = asModels({
    mixed: sides(
      40,
      () => ({ turns: 4, toolCalls: 10 }),
      () => ({
        turns: 5,
        toolCalls: 5,
        usage: usage(900, 0, 0, 100),
        costUsd: 0.05,
        uncachedCostUsd: 0.05,
      }),
    ),
    nine: tripled(9),
    ten: tripled(10),
    nineRuns: [repeats("direct", 9, 9), repeats("b", 9, 9, { turns: 6 })],
    tenRuns: [repeats("direct", 10, 10), repeats("b", 10, 10, { turns: 6 })],
    fewOnOneSide: [repeats("direct", 30, 30), repeats("b", 3, 3, { turns: 6 })],
    varied: sides(
      30,
      (i) => ({ turns: 4 * (i + 1) }),
      (i) => ({ turns: 5 * (i + 1) }),
    ),
    oneLong: sides(20, same, (i) => ({ turns: i === 0 ? 40 : 2 })),
    someZero: sides(
      20,
      (i) => ({ toolCalls: i % 2 }),
      () => ({ toolCalls: 3 }),
    ),
    unpriced: sides(20, same, (i) => (i === 0 ? { costUsd: null, uncachedCostUsd: null } : {})),
    dear: [repeats("direct", 5, 5, PAID), repeats("b", 5, 5, { ...PAID, costUsd: 0.04 })],
    paths: [
      ...[0, 1, 2, 3, 4].map((repeat) => traced("direct", repeat, [first, answer])),
      traced("b", 0, [calling({ model: "B", site: "A" }, "another_id"), answer]),
      traced("b", 1, [first, saying("In other words. FINAL: 53")]),
      traced("b", 2, [calling({ site: "C", model: "B" }), answer]),
      traced("b", 3, [first, first, answer]),
      traced("b", 4, [first, saying("FINAL: 7")], { answer: "7", correct: false }),
    ],
  });
  report = await reportOf(folderOf(records));
});

describe("an amount", () => {
  test("is a ratio of means, where less is better and cached tokens are still tokens", () => {
    expect(of("mixed").metrics).toMatchObject({
      turns: { difference: near(0.25), verdict: "worse" },
      calls: { difference: near(-0.5), verdict: "better" },
      tokens: { difference: near(0), verdict: "equivalent" },
      cost: { difference: near(1.5), verdict: "worse" },
      uncachedCost: { difference: near(0), verdict: "equivalent" },
    });
    for (const { low, difference, high } of Object.values(of("mixed").metrics)) {
      expect(low).toBeLessThan(difference);
      expect(high).toBeGreaterThan(difference);
    }
  });

  test("has a verdict from ten units, and only a difference under that", () => {
    for (const model of ["nine", "nineRuns", "fewOnOneSide"]) {
      expect(of(model).metrics.turns).toMatchObject({ difference: near(2), verdict: null });
    }
    for (const model of ["ten", "tenRuns"]) {
      expect(of(model).metrics.turns).toMatchObject({ difference: near(2), verdict: "worse" });
    }
  });

  test("is paired, so a steady 25% shows among tasks of very different lengths", () => {
    expect(of("varied").metrics.turns).toMatchObject({ difference: near(0.25), verdict: "worse" });
  });

  test("that one long run nearly doubled is inconclusive", () => {
    const turns = { difference: near(78 / 40 - 1), verdict: "inconclusive" };
    expect(of("oneLong").metrics.turns).toMatchObject(turns);
  });

  test("may be zero for some tasks", () => {
    expect(of("someZero").metrics.calls).toMatchObject({ difference: near(5), verdict: "worse" });
  });

  test("of money is unknown if one run's price is", () => {
    expect(of("unpriced").metrics.cost).toMatchObject({ difference: null, verdict: null });
  });
});

test("settling a comparison is priced at what each side's runs have cost", () => {
  expect(of("dear").needs).toEqual({ units: 30, runs: 60, usd: near(30 * 0.02 + 30 * 0.04) });
});

test("runs first differ at other calls or another answer, not at ids, key order or wording", () => {
  expect(of("paths").firstDifference).toMatchObject({
    pairs: 5,
    alike: 2,
    turns: [
      { turn: 1, pairs: 1 },
      { turn: 2, pairs: 2 },
    ],
    baselineWithItself: { turns: [] },
  });
});
