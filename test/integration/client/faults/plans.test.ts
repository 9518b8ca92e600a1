// Faults on a user's server, together with forks, replay, --resume and --reuse-server.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../../support/cli.js";
import { errorsOf, ledger, plannedAgent, tasksFile } from "../../../support/ledger.js";

const honest = ([{ isError }]) => (isError ? "I can't say." : "42");
const KEYS = Array.from({ length: 12 }, (_, at) => `k${at}`);

async function setUp(plan) {
  const server = ledger();
  const agent = await plannedAgent(plan);
  const flags = [...server.flags, "--names", "shop", "--suite", tasksFile("go")];
  async function experiment(args, options) {
    const result = await agent.experiment([...flags, ...args], options);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }
  return { server, agent, flags, experiment };
}
const threeReads = () => [...[..."abc"].map((key) => [["read", { key }]]), honest];
const manyReads = () => [KEYS.map((key) => ["read", { key }])];
const hitsOf = ({ calls }) => calls.map(({ isError }) => +isError).join("");

test("forks ask the model only after a fault that it reads, and replay finds that call", async () => {
  const { agent, flags, experiment } = await setUp(threeReads);
  const { out, records } = await experiment(["--n", 1]);
  const grid = ["--fault", "crash:call=2", "--recovery", "none,restart:backoffMs=1"];
  const before = agent.requests.length;
  const { runs } = await experiment(["--fork-from", out, ...grid], { out });
  expect(agent.requests.slice(before).map(({ turn }) => turn)).toEqual([2, 3]);
  expect(runs["shop+crash:call=2"]).toMatchObject({
    correct: false,
    fork: { source: records[0].id, sharedTurns: 2 },
    faults: [{ kind: "crash", fired: true }],
  });
  expect(runs["shop+crash:call=2+restart:backoffMs=1"]).toMatchObject({
    correct: true,
    restarts: 1,
    costUsd: 0,
    fork: { sharedTurns: 4 },
  });

  const replay = ["replay", out, "--baseline", "shop", "--allow-calls", "--json"];
  const { stdout } = await cli([...replay, ...flags, ...grid]);
  const divergences = JSON.parse(stdout).runs.map((run) => [run.condition, run.divergence]);
  expect(Object.fromEntries(divergences)).toMatchObject({
    "shop+crash:call=2": { at: "result", turn: 2, call: 2, tool: "read" },
    "shop+crash:call=2+restart:backoffMs=1": null,
  });
});

test("--resume, forks and replay meet the luck of the runs that they stand for", async () => {
  const { flags, experiment } = await setUp(manyReads);
  const fault = ["--fault", "error-result:chance=0.5"];
  const broken = "shop+error-result:chance=0.5";
  const luckOf = (records) =>
    records
      .filter(({ condition }) => condition === broken)
      .map((record) => `${record.repeat} ${hitsOf(record)}`)
      .toSorted();
  const { out, records } = await experiment([...fault, "--n", 2, "--seed", 5]);
  const luck = luckOf(records);
  expect(luck[0].slice(2)).not.toBe(luck[1].slice(2));

  const forked = await experiment([...fault, "--fork-from", out]);
  expect(luckOf(forked.records)).toEqual(luck);

  const replay = ["replay", out, "--baseline", broken, "--allow-calls"];
  // explain leaves an error result as it is, so only other luck could make a difference.
  const twin = [...fault, "--recovery", "none,explain"];
  const { stdout, stderr } = await cli([...replay, "--json", ...flags, ...twin]);
  expect(stdout, stderr).not.toBe("");
  const replayed = JSON.parse(stdout).runs.filter(({ condition }) => condition.endsWith("explain"));
  expect(replayed).toMatchObject(Array(2).fill({ divergence: null, unstable: [] }));

  const file = join(out, "records.jsonl");
  writeFileSync(file, `${readFileSync(file, "utf8").split("\n")[0]}\n`);
  const resumed = await experiment([...fault, "--n", 2, "--seed", 5, "--resume"], { out });
  expect(resumed.records).toHaveLength(4);
  expect(luckOf(resumed.records)).toEqual(luck);
});

test("--reuse-server keeps one process for the baseline, and starts one for each fault", async () => {
  const { server, experiment } = await setUp((tag) => [
    [["read", { key: tag }]],
    [["read", { key: "next" }]],
  ]);
  const { records } = await experiment(["--reuse-server", "--n", 3, "--fault", "crash:call=2"]);
  const under = (name) => records.filter(({ condition }) => condition === name);
  const pidsOf = (runs) => new Set(runs.map(({ tag }) => server.events("ran", tag)[0].pid));
  expect(under("shop").map(errorsOf)).toEqual(Array(3).fill([false, false]));
  expect(under("shop+crash:call=2").map(errorsOf)).toEqual(Array(3).fill([false, true]));
  expect(pidsOf(under("shop")).size).toBe(1);
  expect(pidsOf(records).size).toBe(4);
});
