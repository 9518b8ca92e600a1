import { describe, expect, test } from "vitest";
import { reportOf, toFlags } from "../../../support/api-commands.js";
import { cli, recordsIn, tempFolder } from "../../../support/cli.js";
import { folderOf } from "../../../support/edited-records.js";
import { answer, lookUp, reply, text, usage } from "../../../support/messages-server.js";
import { BY_REPLY, pricedApi, sum } from "../../../support/priced-api.js";

// Each request uses all of its 100 tokens, and so costs 10 cents. A run takes two.
const FULL = { usage: usage(100, 0, 0, 100) };
const twoTurns = ({ turn }) => (turn === 0 ? reply([lookUp("AV3-007")], FULL) : answer(FULL));
const DIRECT = { condition: "direct", "max-tokens": 100 };
const spent = (records) => sum(records.map(({ costUsd }) => costUsd));
const rangeIn = (stdout) =>
  stdout
    .match(/\$(\d+\.\d+) to \$(\d+\.\d+)/)
    .slice(1)
    .map(Number);

describe("--dry-run", () => {
  test("counts the matrix, calls no model and keeps no record", async () => {
    const api = await pricedApi(twoTurns);
    const flags = { ...DIRECT, model: "claude-opus-5,priced", tasks: 7, n: 3 };
    const { code, stdout, sent, records } = await api.experiment(flags, "--dry-run");
    expect([code, sent, records]).toEqual([0, [], []]);
    expect(stdout).toMatch(/^42 runs/);
    const [low, high] = rangeIn(stdout);
    expect(low).toBeGreaterThan(0);
    expect(high).toBeGreaterThan(low);
  });

  test("prices runs as the earlier ones, and with --resume only those that are left", async () => {
    const api = await pricedApi(twoTurns);
    const flags = { ...DIRECT, n: 50, out: tempFolder() };
    await api.experiment({ ...flags, budget: 2.05 });
    const { stdout, sent } = await api.experiment(flags, "--dry-run", "--resume");
    expect(sent).toEqual([]);
    expect(stdout).toMatch(/^40 runs/);
    expect(stdout.split("\n")[0]).toContain("$8.00");
  });

  test("never shows an unknown price as free", async () => {
    const api = await pricedApi(twoTurns);
    const { code, stdout } = await api.experiment({ ...DIRECT, model: "unlisted" }, "--dry-run");
    expect([code, stdout]).toEqual([0, expect.stringMatching(/unknown|no price/i)]);
    expect(stdout).not.toContain("$0.00");
  });
});

describe("--budget", () => {
  test("stops before the request that would pass it, and covers a resumed plan whole", async () => {
    const api = await pricedApi(twoTurns);
    const flags = { ...DIRECT, n: 5, out: tempFolder() };
    const first = await api.experiment({ ...flags, budget: 0.55 });
    expect([first.code, first.sent.length]).toEqual([0, 5]);
    expect(first.records.map(({ stop }) => stop)).toEqual(["end_turn", "end_turn", "budget"]);
    expect(spent(first.records)).toBeCloseTo(0.5);

    expect((await api.experiment({ ...flags, budget: 0.55 }, "--resume")).sent).toEqual([]);
    const more = await api.experiment({ ...flags, budget: 1.15 }, "--resume");
    expect(more.sent).toHaveLength(6);
    expect((await cli(["spend", flags.out])).stdout).toContain("Total: $1.10");
    expect((await reportOf(flags.out)).groups).toMatchObject([{ n: 5, correct: 5, excluded: 1 }]);
  });

  test("counts the requests that are under way at once", async () => {
    const api = await pricedApi(twoTurns);
    const flags = { ...DIRECT, n: 20, concurrency: 8, budget: 0.55 };
    const { code, sent, records } = await api.experiment(flags);
    expect([code, sent.length]).toEqual([0, 5]);
    expect(spent(records)).toBeCloseTo(0.5);
  });

  test("waits for requests under way, and so finishes a plan that it can pay for", async () => {
    const api = await pricedApi(() => answer({ usage: usage(100, 0, 0, 1) }));
    const flags = { ...DIRECT, n: 20, concurrency: 8, budget: 0.25 };
    const { records } = await api.experiment(flags);
    expect(records.map(({ stop }) => stop)).toEqual(Array(20).fill("end_turn"));
  });

  test("allows for a prompt that is all written to the cache", async () => {
    const price = { ...BY_REPLY, input: 10, cacheWrite: 100, output: 0 };
    const written = ({ body }) =>
      answer({ usage: usage(0, JSON.stringify(body).length >> 1, 0, 1) });
    const api = await pricedApi(written, price);
    const { records } = await api.experiment({ ...DIRECT, n: 20, budget: 1 });
    expect(spent(records)).toBeGreaterThan(0.5);
    expect(spent(records)).toBeLessThanOrEqual(1);
  });

  test("is refused if any model has no price", async () => {
    const api = await pricedApi(twoTurns);
    const flags = { ...DIRECT, model: "priced,unlisted", budget: 5 };
    const { code, stderr, sent } = await api.experiment(flags);
    expect([code, sent, stderr]).toEqual([2, [], expect.stringMatching(/unlisted.*--prices/s)]);
  });

  test("still holds when the model that answers has no price", async () => {
    const api = await pricedApi(() => answer({ ...FULL, model: "unlisted" }));
    const { sent } = await api.experiment({ ...DIRECT, n: 20, budget: 0.35 });
    expect(sent.length).toBeLessThanOrEqual(3);
  });
});

describe("--until-verdict", () => {
  const isMcp = ({ tools }) => "$schema" in tools[0].input_schema;
  const failsOnMcp = ({ body }) => (isMcp(body) ? reply([text("No idea.")]) : answer());
  const SWITCHES = ["--until-verdict", "--reuse-server"];

  test("stops at the first block with a verdict, which the report and --resume keep", async () => {
    const api = await pricedApi(failsOnMcp);
    const plan = { condition: "direct,mcp", task: "headline", out: tempFolder() };
    const { code, records } = await api.experiment(plan, ...SWITCHES);
    expect(code).toBe(0);
    // No valid test decides on five losses: a fair coin does that one time in sixteen.
    expect(records.length / 2).toBeGreaterThan(5);
    expect(records.length / 2).toBeLessThan(25);
    const report = await reportOf(plan.out);
    expect(report.comparisons).toMatchObject([{ verdict: "worse", design: "sequential" }]);
    expect(report.warnings).toEqual([]);
    const earlier = await reportOf(folderOf(records.slice(0, -2)));
    expect(earlier.comparisons).toMatchObject([{ verdict: "inconclusive" }]);
    expect((await api.experiment(plan, ...SWITCHES, "--resume")).sent).toEqual([]);
  });

  test("draws each task once, and stops at equivalence by its --margin", async () => {
    const plan = { condition: "direct,mcp-raw", margin: "30%", concurrency: 2 };
    const out = tempFolder();
    const args = ["experiment", "--model", "scripted", ...toFlags({ ...plan, out }), ...SWITCHES];
    expect((await cli(args)).code).toBe(0);
    const tasks = recordsIn(out).flatMap((run) => (run.condition === "direct" ? run.task : []));
    expect(new Set(tasks).size).toBe(tasks.length);
    // A true loss of 30% would show in n tasks, but for a chance of 0.7^n.
    expect(0.7 ** tasks.length).toBeLessThan(0.05);
    expect(tasks.length).toBeLessThan(60);
    expect((await reportOf(out)).comparisons).toMatchObject([
      { verdict: "equivalent", margin: 0.3, units: tasks.length },
    ]);
  });

  test("is refused with one condition, or with a shard", async () => {
    const api = await pricedApi(failsOnMcp);
    for (const plan of [{ condition: "direct" }, { condition: "direct,mcp", shard: "1/2" }]) {
      const { code, sent } = await api.experiment({ ...plan, tasks: 2 }, "--until-verdict");
      expect([code, sent]).toEqual([2, []]);
    }
  });
});
