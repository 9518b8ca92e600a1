// Commit 20c4b3a wrote these files, with a loopback stand-in for the model. The figures are what it reported.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readProbe } from "../../../../rig/probe/format.js";
import { readRecords } from "../../../../rig/records/read.js";
import { cliWithApi, reportOf } from "../../../support/api-commands.js";
import { cli, ROOT, recordsIn, tempFolder } from "../../../support/cli.js";
import { answer, usage } from "../../../support/messages-server.js";
import { probe } from "../../../support/mock-servers.js";

const STORED = join(ROOT, "test/fixtures/format-1");

function copy() {
  const cwd = tempFolder();
  cpSync(STORED, cwd, { recursive: true });
  return cwd;
}

const servers = (after = "") => [
  ...["--server", "node server.mjs", "--server", `node server.mjs -e TOKEN=dummy-4f9a27${after}`],
  ...["--names", "before,after", "--env", "NODE_ENV=production", "--env", "REGION=europe"],
  ...["--env", 'SHOP_PASSWORD=open "sesame"'],
];
const CALLS = [
  ...["--call", "status={}", "--call", 'deploy={"stage":"production"}'],
  ...["--call", `login=${JSON.stringify({ password: 'open "sesame"' })}`],
];

test.each(["own", "built-in"])("the records in %s open whole", async (folder) => {
  const [read, warnings] = [[], []];
  const file = join(STORED, folder, "records.jsonl");
  for await (const record of readRecords([file], (message) => warnings.push(message)))
    read.push(record);
  expect([read, warnings]).toEqual([recordsIn(join(STORED, folder)), []]);
});

test.each(["baseline.json", "built-in/probe.json"])("%s opens whole", async (name) => {
  const file = join(STORED, name);
  expect(await readProbe(file)).toEqual(JSON.parse(readFileSync(file, "utf8")));
});

test("a report gives the figures that it gave then, in every format", async () => {
  const { groups, comparisons } = await reportOf(join(STORED, "own"));
  expect(groups).toMatchObject([
    { condition: "before", n: 4, correct: 4, excluded: 0, turns: 2, costUsd: 0.2 },
    { condition: "after", n: 4, correct: 4, excluded: 1, turns: 2, costUsd: 0.2 },
  ]);
  expect(comparisons).toMatchObject([
    { verdict: "inconclusive", low: expect.closeTo(-0.670691, 5) },
  ]);
  expect((await cli(["spend", join(STORED, "own")])).stdout).toContain("Total: $1.70.");
  for (const format of ["md", "html", "csv", "junit", "comment"]) {
    const { code, stdout } = await cli(["report", join(STORED, "built-in"), "--format", format]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("mcp-crash")]);
  }
});

test("the dollars that a probe took from o200k's count are not shown", async () => {
  const { stdout } = await cli(["report", join(STORED, "built-in/probe.json")]);
  expect(stdout).toContain("No dollars are shown");
  expect(stdout).not.toContain("$ per 1,000 turns");
});

test("the baseline passes the same servers, says what it can't compare, and fails a change", async () => {
  const gate = (after, ...more) =>
    probe([...servers(after), ...CALLS, "--against", "baseline.json", ...more], { cwd });
  const cwd = copy();
  const same = await gate();
  expect([same.code, same.probe.gate.differences]).toEqual([0, []]);
  expect(same.probe.warnings).toEqual([expect.stringMatching(/Not compared.*REGION.*--accept/)]);
  const changed = await gate(" --say Closed");
  expect(changed.code).toBe(1);
  expect(changed.probe.gate.differences).toMatchObject([{ path: "after", after: "Closed" }]);

  await gate("", "--accept");
  expect(readFileSync(join(cwd, "baseline.json"), "utf8")).not.toMatch(/dummy-4f9a27|sesame/);
  expect(await gate()).toMatchObject({ code: 0, probe: { warnings: [] } });
});

test("the built-in paths pass against their probe", async () => {
  const args = ["--condition", "direct,mcp", "--against", join(STORED, "built-in")];
  const { code, probe: made } = await probe(args);
  expect([code, made.gate.differences.map(({ pointer }) => pointer)]).toEqual([0, ["/version"]]);
});

test("a replay sends the values whose names the records hold", async () => {
  const args = ["replay", "own", "--baseline", "before", ...servers(), "--allow-calls", "--json"];
  const { runs } = JSON.parse((await cli(args, { cwd: copy() })).stdout);
  expect(runs.map(({ divergence }) => divergence)).toEqual([null, null, null, null]);
  expect(runs.find(({ task }) => task === "deploy")).toMatchObject({ calls: 1, unstable: [] });
});

test("a batch is resumed within what is left of its budget, and keeps its rows", async () => {
  const cwd = copy();
  const { code, requests } = await cliWithApi(
    [
      ...["experiment", "--suite", "tasks.yaml", "--model", "mock", "--prices", "prices.json"],
      ...["--max-tokens", "100", "--n", "2", "--out", "own", "--resume", "--budget", "2.05"],
      ...servers(),
    ],
    [answer({ usage: usage(100, 0, 0, 100) })],
    { cwd },
  );
  expect([code, requests.length]).toEqual([0, 3]);
  const { groups } = await reportOf(join(cwd, "own"));
  expect(groups.map(({ n }) => n).toSorted()).toEqual([5, 6]);
});
