import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportOf, resultsIn } from "../../../support/api-commands.js";
import { cli, ROOT } from "../../../support/cli.js";
import { scripted } from "../../../support/edited-records.js";
import { jsonLines, said } from "../../../support/grounding.js";
import { call, reply } from "../../../support/messages-server.js";
import { pricedApi } from "../../../support/priced-api.js";

const suite = join(ROOT, "test/fixtures/arms-suite.js");
const double = (n) => reply([call("double", { n })]);
const rowOf = ({ condition, arm }) => `${condition} ${arm}`;
const pairsOf = ({ comparisons }) =>
  comparisons.map((it) => `${rowOf(it)} < ${it.baseline} ${it.baselineArm}`).toSorted();

/** Always right, but the loud arm doesn't use the tool. */
const loudGuesses = ({ prompt, turn, body }) =>
  turn === 0 && body.system[0].text === "Be plain."
    ? double(Number(prompt))
    : said(String(2 * prompt));

test("arms are crossed with conditions, and a comparison changes only one of the two", async () => {
  const api = await pricedApi(loudGuesses);
  const flags = { suite, arm: "all", condition: "direct,mcp-raw", tasks: 12, n: 1 };
  const { code, out, records } = await api.experiment(flags, "--reuse-server");
  const rows = ["direct loud", "direct plain", "mcp-raw loud", "mcp-raw plain"];
  expect([code, records.length]).toEqual([0, 48]);
  for (let at = 0; at < 48; at += 4) {
    const block = records.slice(at, at + 4);
    expect(block.map(rowOf).toSorted()).toEqual(rows);
    expect(new Set(block.map(({ task }) => task)).size).toBe(1);
  }
  // A reused server must be the arm's own.
  for (const { arm, system, tools } of records) {
    expect([system, tools[0].description]).toEqual([
      `Be ${arm}.`,
      `Doubles a number, in the ${arm} arm.`,
    ]);
  }

  const report = (...more) => cli(["report", out, "--format", "json", "--fail-on", ...more]);
  const byAccuracy = await report("worse");
  const json = JSON.parse(byAccuracy.stdout);
  expect([byAccuracy.code, json.warnings]).toEqual([0, []]);
  expect(pairsOf(json)).toEqual([
    "direct loud < direct plain",
    "mcp-raw loud < direct loud",
    "mcp-raw plain < direct plain",
  ]);
  // Of the answers 2 to 24, four have one digit and eight have two.
  expect(json.groups.find((group) => rowOf(group) === "direct loud").metrics).toMatchObject({
    usedTool: { count: 0, of: 12 },
    digits: { mean: expect.closeTo(20 / 12), of: 12 },
  });
  expect(json.comparisons.find((it) => rowOf(it) === "direct loud").suiteMetrics).toMatchObject({
    usedTool: { difference: -1, verdict: "worse", units: 12 },
  });

  expect((await report("worse", "--metric", "usedTool")).code).toBe(1);
  const turned = await report("worse", "--metric", "usedTool", "--baseline-arm", "loud");
  expect([turned.code, pairsOf(JSON.parse(turned.stdout))]).toEqual([
    0,
    ["direct plain < direct loud", "mcp-raw loud < direct loud", "mcp-raw plain < direct plain"],
  ]);
  // Neither a misspelt metric nor a mean, which has no verdict, may pass a gate.
  for (const metric of ["usedtool", "digits"]) {
    expect([metric, (await report("worse", "--metric", metric)).code]).toEqual([metric, 2]);
  }
  const unknown = await report("worse", "--baseline-arm", "quiet");
  expect([unknown.code, unknown.stderr]).toEqual([2, expect.stringMatching(/quiet.*plain/s)]);
});

test("--dry-run counts each arm, and --resume makes only the arm's runs that are missing", async () => {
  const api = await pricedApi(loudGuesses);
  const flags = { suite, arm: "loud,plain", condition: "direct", tasks: 3, n: 1 };
  const dry = await api.experiment(flags, "--dry-run");
  expect([dry.code, dry.sent, dry.stdout]).toEqual([0, [], expect.stringMatching(/\b6 runs/)]);

  const { out, records } = await api.experiment(flags);
  const kept = records.filter(({ arm, task }) => arm === "plain" || task === "n-2");
  writeFileSync(join(out, "records.jsonl"), jsonLines(kept));
  const resumed = await api.experiment({ ...flags, out }, "--resume");
  expect(
    resumed.records
      .slice(4)
      .map(({ arm, task }) => `${arm} ${task}`)
      .toSorted(),
  ).toEqual(["loud n-1", "loud n-3"]);
  expect(resumed.sent).toHaveLength(2);
  expect(resumed.stdout).toContain("against direct (loud)");
});

test("an arm that the suite lacks is refused, with those that it has", async () => {
  const api = await pricedApi(loudGuesses);
  for (const [flags, message] of [
    [{ suite, arm: "plain,quiet" }, /quiet.*plain.*loud/s],
    [{ suite: "fleet", arm: "plain" }, /no arms/],
  ]) {
    const { code, stderr, sent } = await api.experiment(flags);
    expect([code, sent, stderr]).toEqual([2, [], expect.stringMatching(message)]);
  }
  const server = await cli(["server:raw", "--suite", "grounding", "--arm", "quiet"]);
  expect([server.code, server.stderr]).toEqual([2, expect.stringMatching(/quiet.*system/s)]);
});

test("replay and forks keep a run's arm, and go through its repair turn", async () => {
  const api = await pricedApi(({ turn }) => [double(1), said("Two."), double(1), said("2")][turn]);
  const flags = { suite, arm: "all", condition: "mcp-raw", n: 1 };
  const { out, records, sent } = await api.experiment(flags);
  expect(records).toMatchObject(Array(2).fill({ correct: true, turns: 4, repairs: 1 }));
  expect(sent[2].body.messages.at(-1)).toMatchObject({
    role: "user",
    content: [{ text: "Digits only." }],
  });

  const replay = await cli(["replay", out, "--suite", suite, "--condition", "direct", "--json"]);
  expect(JSON.parse(replay.stdout).runs).toMatchObject(
    Array(2).fill({ calls: 2, divergence: null, unstable: [] }),
  );

  const fork = { suite, "fork-from": out, out, condition: "mcp-raw", fault: "crash:call=2" };
  const forked = await api.experiment({ ...fork, arm: "loud" });
  const source = records.find(({ arm }) => arm === "loud").id;
  expect(forked.records.slice(2).filter(({ faults }) => faults.length > 0)).toMatchObject([
    { arm: "loud", system: "Be loud.", repairs: 1, turns: 4, fork: { source, sharedTurns: 3 } },
  ]);
  expect(forked.sent.map(({ turn, status }) => [turn, status])).toEqual([[3, 200]]);
  expect(JSON.stringify(forked.sent[0].body.messages)).toContain("Digits only.");
});

test("a repair stays within the turn cap, and one that was never sent is not counted", async () => {
  const api = await pricedApi(() => said("Two."));
  const flags = { suite, condition: "direct", n: 1, "turn-cap": 1 };
  const { records, sent } = await api.experiment(flags);
  expect([sent.length, records]).toMatchObject([1, [{ correct: false, turns: 1, repairs: 0 }]]);
});

test("only a ProtocolFailure ends a run, with its code and data, and McpServer hides both", async () => {
  const api = await pricedApi(({ turn }) => [double(-2), double(-1), said("2")][turn]);
  const { out, records, sent } = await api.experiment({ suite, n: 1 });
  const by = Object.fromEntries(records.map((run) => [run.condition, run]));
  for (const run of [by.direct, by["mcp-raw"]]) {
    expect(run).toMatchObject({ stop: "tool_failure", correct: false, turns: 2, repairs: 0 });
    expect(run.trace.flatMap(({ calls }) => calls)).toMatchObject([
      { channel: "result", isError: true, content: [{ text: "Too small." }] },
      { channel: "protocol", code: 4020, data: { owed: 3 } },
    ]);
  }
  expect(by.mcp).toMatchObject({ stop: "end_turn", correct: true, toolErrors: 2 });
  expect(sent.filter(({ turn }) => turn === 2).flatMap(resultsIn)).toMatchObject([
    { isError: true, text: "The meter is empty." },
  ]);
  expect((await reportOf(out)).comparisons.map(({ difference }) => difference)).toEqual([1, 0]);
});

test("arms that tie have a p of at most 1", async () => {
  const { out } = await scripted({ suite: "grounding", arm: "system,none", tasks: 96 });
  expect((await reportOf(out)).comparisons[0].metrics.turns.p).toBeLessThanOrEqual(1);
});
