import { beforeAll, describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import {
  asModels,
  comparisonIn,
  folderOf,
  groupIn,
  recordMakers,
} from "../../../support/edited-records.js";

const near = (value) => expect.closeTo(value, 5);
const Z2 = 1.959964 ** 2;

let records;
let report;
const of = (model, condition) => comparisonIn(report, model, condition);

beforeAll(async () => {
  const { repeats, tasks } = await recordMakers();
  const on = (task) => ({ task, prompt: task });
  const crash = (fired) => ({ faults: [{ kind: "crash", fired }] });
  const tenTimes = (make) => Array.from({ length: 10 }, (_, repeat) => make(repeat)).flat();
  const borderline = () => [repeats("direct", 56, 70), repeats("b", 48, 80)];
  records = asModels({
    five: [repeats("direct", 5, 5), repeats("b", 5, 5)],
    forty: [repeats("direct", 40, 40), repeats("b", 40, 40)],
    broken: [repeats("direct", 5, 5), repeats("b", 0, 7)],
    improved: [repeats("direct", 48, 80), repeats("b", 56, 70)],
    slight: [repeats("direct", 300, 300), repeats("b", 288, 300)],
    alone: borderline(),
    crowded: [...borderline(), ...[..."cdefghij"].map((name) => repeats(name, 56, 70))],
    ties: [tasks("direct", 20), tasks("b", 20)],
    manyTies: [tasks("direct", 60), tasks("b", 60)],
    discordant: [
      tasks("direct", 30, (i) => ({ correct: i < 9 || i >= 11 })),
      tasks("b", 30, (i) => ({ correct: i >= 9 })),
    ],
    twoTasks: ["direct", "b"].flatMap((side) => [
      repeats(side, 40, 40, on("x")),
      repeats(side, side === "b" ? 0 : 40, 40, on("y")),
    ]),
    lopsided: [
      repeats("direct", 18, 18, on("easy")),
      repeats("direct", 0, 2, on("hard")),
      repeats("b", 2, 2, on("easy")),
      repeats("b", 0, 18, on("hard")),
      repeats("b", 0, 5, on("extra")),
    ],
    apart: [repeats("direct", 9, 9, on("x")), repeats("b", 0, 9, on("y"))],
    seeds: [repeats("direct", 9, 9), repeats("b", 0, 9, { seed: 2, expected: "7" })],
    otherData: [
      repeats("direct", 9, 9, { expected: undefined }),
      repeats("b", 0, 9, { expected: undefined, seed: 2 }),
    ],
    prompts: [repeats("direct", 9, 9), repeats("b", 0, 9, { prompt: "Another question." })],
    systems: [
      repeats("direct", 9, 9),
      repeats("b", 0, 9, { system: "Other.", hashes: { system: "0".repeat(64), tools: "1" } }),
    ],
    unfired: [repeats("direct", 40, 40), repeats("b", 40, 40, crash(false))],
    halfFired: [
      repeats("direct", 10, 10),
      tenTimes((i) => repeats("b", i % 2, 1, { ...crash(i % 2 === 0), repeat: i })),
    ],
    outage: [
      repeats("direct", 5, 5),
      repeats("b", 5, 5),
      ...["api_error", "grader_error", "budget", "interrupted"].map((stop) =>
        repeats("b", 0, 3, { stop, turns: 30 }),
      ),
    ],
    allOut: [repeats("direct", 9, 9), repeats("b", 0, 9, { stop: "api_error" })],
    capped: [repeats("direct", 5, 5), repeats("b", 0, 7, { stop: "turn_cap" })],
    passK: [repeats("direct", 8, 10), repeats("b", 8, 10, on("x")), repeats("b", 4, 4, on("y"))],
  });
  report = await reportOf(folderOf(records));
});

describe("on one task", () => {
  test.each([
    ["5/5 against 5/5", "inconclusive", "five", 0, -0.434482, 0.434482],
    ["40/40 against 40/40", "equivalent", "forty", 0, -Z2 / (40 + Z2), Z2 / (40 + Z2)],
    ["0/7 against 5/5", "worse", "broken", -1, -1, -0.439353],
    ["56/70 against 48/80", "better", "improved", 0.2, 0.052431, 0.333873],
  ])("%s is %s", (_, verdict, model, difference, low, high) => {
    const interval = { difference: near(difference), low: near(low), high: near(high) };
    expect(of(model)).toMatchObject({ baseline: "direct", unit: "run", verdict, ...interval });
  });

  test("5/5 against 5/5 needs 30 more runs a side, as 35 is the fewest that fit the margin", () => {
    expect(of("five").needs).toMatchObject({ units: 30, runs: 60 });
    expect(of("forty").needs ?? null).toBeNull();
  });

  test("a real difference inside the margin is both worse and within it", () => {
    expect(of("slight")).toMatchObject({ verdict: "worse", withinMargin: true });
  });

  test("a difference that stands alone falls to Holm's correction among nine conditions", () => {
    const { p, low, high } = of("alone");
    expect(of("alone")).toMatchObject({ verdict: "worse", holmP: p });
    expect(p).toBeCloseTo(0.008, 2);
    const holmP = near(9 * p);
    expect(of("crowded", "b")).toMatchObject({ verdict: "inconclusive", low, high, p, holmP });
  });
});

describe("over tasks", () => {
  test("tasks that all tie leave an interval no narrower than Tango's", () => {
    expect(of("ties")).toMatchObject({ unit: "task", units: 20, verdict: "inconclusive" });
    expect(of("ties").high).toBeGreaterThanOrEqual(Z2 / (20 + Z2));
    expect(of("ties").low).toBeCloseTo(-of("ties").high, 6);
    expect(of("manyTies").verdict).toBe("equivalent");
  });

  test("9 tasks lost and 2 gained are named, with McNemar's exact p, and are not yet worse", () => {
    const { agreement, difference, verdict } = of("discordant");
    expect([difference, verdict]).toEqual([near(-7 / 30), "inconclusive"]);
    expect(agreement.mcnemarP).toBeCloseTo(0.06543, 5);
    expect(agreement.gained.toSorted()).toEqual(["t10", "t9"]);
    expect(agreement.lost.toSorted()).toEqual([..."012345678"].map((i) => `t${i}`));
  });

  test("forty repeats of two tasks are two units", () => {
    expect(of("twoTasks")).toMatchObject({ units: 2, difference: -0.5, verdict: "inconclusive" });
  });

  test("a side that ran the hard task more often is not worse for it", () => {
    expect(of("lopsided")).toMatchObject({ difference: 0, units: 2, unpairedTasks: 1 });
  });

  test("pass^k is C(c,k)/C(n,k), averaged over tasks", () => {
    expect(groupIn(report, "passK", "direct").passK).toContainEqual({
      k: 3,
      value: near(56 / 120),
    });
    const both = near((56 / 120 + 1) / 2);
    expect(groupIn(report, "passK", "b").passK).toContainEqual({ k: 3, value: both });
  });
});

describe("there is no verdict", () => {
  test("when the system prompts differ", () => {
    expect(of("systems")?.verdict ?? null).toBeNull();
    expect(report.warnings).toContainEqual(expect.stringMatching(/systems: b gets no verdict/));
  });

  test("when the same question was put to the data of another seed", () => {
    expect(of("otherData").verdict).toBeNull();
  });

  test.each([
    ["no task is in common", "apart"],
    ["the tasks share an id but not a seed and an answer", "seeds"],
    ["the tasks share an id but not a prompt", "prompts"],
    ["the fault never fired", "unfired"],
    ["every run of one side was excluded", "allOut"],
  ])("when %s", (_, model) => {
    expect(of(model)).toMatchObject({ verdict: null, low: null, withheld: expect.any(String) });
    expect(of(model).metrics?.turns.verdict ?? null).toBeNull();
  });
});

describe("the runs that count", () => {
  test("include those that ended before their fault", () => {
    expect(groupIn(report, "halfFired", "b").faultFired).toEqual({ count: 5, of: 10 });
    expect(of("halfFired").difference).toBe(-0.5);
  });

  test("include those that hit the turn cap, and none that were excluded", () => {
    expect(of("capped").verdict).toBe("worse");
    expect(groupIn(report, "outage", "b")).toMatchObject({ n: 5, excluded: 12, turns: 2 });
    expect(of("outage")).toMatchObject({ difference: 0, low: near(-0.434482), units: 5 });
  });

  test("are the same when the records come backwards, and twice", async () => {
    const again = await reportOf(folderOf(records.toReversed()), folderOf(records));
    expect(again.comparisons).toHaveLength(report.comparisons.length);
    for (const each of report.comparisons) {
      expect(comparisonIn(again, each.model, each.condition)).toEqual(each);
    }
  });
});
