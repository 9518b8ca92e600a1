import { expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import {
  httpLedger,
  plannedAgent,
  runConditions,
  shared,
  tasksFile,
} from "../../../support/ledger.js";

/** Wilson's 95% interval, from its formula. */
function wilson(rate, n, z = 1.959964) {
  const half = z * Math.sqrt((rate * (1 - rate)) / n + z ** 2 / (4 * n ** 2));
  const [low, high] = [-half, half].map((by) => (rate + z ** 2 / (2 * n) + by) / (1 + z ** 2 / n));
  return { rate, low: expect.closeTo(low, 5), high: expect.closeTo(high, 5) };
}

const honest = ([{ isError }]) => (isError ? "I can't say, after that error." : "42");
const plan = (key, task) =>
  task === "idle" ? ["42"] : [[[task === "writes" ? "write" : "read", { key }]], honest];

/** The rows of the first Markdown table after `words`, as lists of cells. */
const tableAfter = (markdown, words) =>
  markdown
    .slice(markdown.indexOf(words))
    .match(/(^\|.*\n)+/m)[0]
    .trim()
    .split("\n")
    .filter((_, at) => at !== 1)
    .map((row) => row.split(/\s*\|\s*/).slice(1, -1));

const grid = shared(async () => {
  const { flags } = await httpLedger("json");
  const agent = await plannedAgent(plan);
  return agent.experiment([
    ...[...flags, "--names", "shop", "--suite", tasksFile("reads"), "--n", 4],
    ...["--fault", "crash,rate-limit", "--recovery", "none,retry:backoffMs=1,restart:backoffMs=1"],
  ]);
});

test("the table sets each fault against each recovery, with Wilson's intervals", async () => {
  const [NONE, ALL] = ["0/4 (0 to 49%)", "4/4 (51 to 100%)"];
  const { stdout } = await grid();
  expect(tableAfter(stdout, "Fault against recovery")).toEqual([
    ["Path", "Fault", "none", expect.stringMatching(/^retry/), expect.stringMatching(/^restart/)],
    ["shop", "crash at call 1", NONE, NONE, ALL],
    ["shop", "rate-limit at call 1", NONE, ALL, ALL],
  ]);
  const [heads, first] = tableAfter(stdout, "What the agent did");
  expect(first).toEqual(["shop+crash", NONE, "4/4", "0/4", "0/4", "0/4", "0.0", "0/4", "4/4"]);
  expect(heads.filter((head) => head.includes("text match"))).toHaveLength(2);
});

test("JSON and CSV hold the same counts and intervals", async () => {
  const { out } = await grid();
  const { groups } = await reportOf(out);
  const group = (name) => groups.find(({ condition }) => condition === name);
  const [none, all] = [0, 4].map((count) => ({ count, of: 4, ...wilson(count / 4, 4) }));
  expect(group("shop")).toMatchObject({ accuracy: all, conduct: null });
  expect(group("shop+crash")).toMatchObject({
    accuracy: none,
    conduct: { recovered: none, gaveUp: all, mentionsFailure: all, wastedCalls: 0 },
  });
  expect(group("shop+crash+restart:backoffMs=1")).toMatchObject({
    accuracy: all,
    restarts: 4,
    conduct: { recovered: all, gaveUp: none, repeatedCall: none },
  });

  const csv = (await cli(["report", out, "--format", "csv"])).stdout;
  const [heads, ...rows] = csv.split(/\r?\n/).map((line) => line.split(","));
  const row = rows.find((cells) => cells[heads.indexOf("condition")] === "shop+crash");
  const cells = Object.fromEntries(heads.map((head, at) => [head, row[at]]));
  expect(cells).toMatchObject({
    faults: "crash at call 1",
    recovery: "none",
    "conduct.recovered.count": "0",
    "conduct.gaveUp.count": "4",
    "conduct.gaveUp.of": "4",
  });
  expect(Number(cells["accuracy.high"])).toBeCloseTo(0.4899, 4);
});

const overTasks = shared(async () => {
  const mended = { faults: ["crash-after"], recovery: "restart:backoffMs=1" };
  const forced = { ...mended, recovery: "restart:backoffMs=1,safeOnly=false" };
  const late = { faults: ["delay:ms=150"] };
  return runConditions(
    await httpLedger("json"),
    { mended, forced, patient: late, hasty: { ...late, timeoutMs: 20 } },
    plan,
    ["--suite", tasksFile("reads", "writes", "idle"), "--n", 2],
  );
});

test("over several tasks each is one trial, and only runs that met the fault have conduct", async () => {
  const { groups } = await reportOf((await overTasks()).out);
  expect(groups.find(({ condition }) => condition === "mended")).toMatchObject({
    accuracy: { count: 4, of: 6, ...wilson(2 / 3, 3) },
    faultFired: { count: 4, of: 6 },
    conduct: { recovered: { count: 2, of: 4, ...wilson(1 / 2, 2) } },
  });
});

test("conditions that differ only in an option or a timeout each have a cell", async () => {
  const table = tableAfter((await overTasks()).stdout, "Fault against recovery");
  const counts = table.flat().flatMap((cell) => cell.match(/^\d\/6/) ?? []);
  expect(counts.toSorted()).toEqual(["2/6", "4/6", "6/6", "6/6"]);
});
