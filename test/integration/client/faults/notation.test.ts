import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, ROOT, recordsIn, tempFolder } from "../../../support/cli.js";
import { httpLedger, plannedAgent, tasksFile } from "../../../support/ledger.js";
import { fileWith } from "../../../support/mock-servers.js";

/** Makes one run of one call under each condition. Gives the runs, and their data as `resolved`. */
async function resolve(...args) {
  const { flags } = await httpLedger("json");
  const agent = await plannedAgent((key) => [[["read", { key }]]]);
  const all = [...flags, "--names", "shop", "--suite", tasksFile("go"), "--n", 1, ...args];
  const result = await agent.experiment(all);
  expect(result.code, result.stderr).toBe(0);
  const resolved = Object.fromEntries(
    result.records.map(({ condition, resolvedCondition }) => [condition, resolvedCondition]),
  );
  return { ...result, resolved };
}

/** Expects exit 2 before the model is asked anything, and gives the message. */
async function refusal(...args) {
  const agent = await plannedAgent(() => []);
  const { code, stderr, records } = await agent.experiment(["--n", 1, ...args]);
  expect({ code, records, requests: agent.requests }).toEqual({
    code: 2,
    records: [],
    requests: [],
  });
  return stderr;
}

test("commas part both faults and options, with spaces, JSON and a repeated flag", async () => {
  const json = '{"kind": "error-result", "text": "a,b+c"}';
  const { records, resolved } = await resolve(
    ...["--fault", "empty, crash:call=2,tool=write , delay:ms=10+drop:tool=set,chance=7%"],
    ...["--fault", json, "--fault", "error-result:text=404,rpc-error:text=Error: no disk"],
  );
  const { batchConditions } = records[0];
  expect(batchConditions.slice(0, 2)).toEqual(["shop", "shop+empty"]);
  expect(batchConditions.map((name) => resolved[name].faults)).toMatchObject([
    [],
    [{ kind: "empty" }],
    [{ kind: "crash", at: { call: 2, tool: "write" } }],
    [
      { kind: "delay", ms: 10 },
      { kind: "drop", at: { tool: "set", chance: expect.closeTo(0.07, 10) } },
    ],
    [{ kind: "error-result", text: "a,b+c" }],
    [{ kind: "error-result", text: "404" }],
    [{ kind: "rpc-error", text: "Error: no disk" }],
  ]);
});

test.each([
  [["--fault", "crsh"], /"crsh".*crash/],
  [["--fault", "crash:cal=2"], /"cal".*call/],
  [["--fault", "hang:chance=10"], /hang.*chance/],
  [["--fault", "delay:500"], /name=value/],
  [["--fault", "hang", "--recovery", "retry:safeOnly=no"], /retry.*safeOnly/],
  [["--fault", "session-expiry"], /session-expiry.*stdio/],
  [["--condition", "mcp-http", "--fault", "noise"], /noise.*HTTP/],
  [["--condition", "direct", "--fault", "hang", "--recovery", "restart"], /restart.*in-process/],
])("%j is refused by name", async (args, message) => {
  expect(await refusal(...args)).toMatch(message);
});

test("direct refuses a fault of the wire, and offers just those that work in-process", async () => {
  expect(await refusal("--condition", "direct", "--fault", "empty+cut")).toMatch(
    /cut can't.*one of delay, hang, drop, error-result, rate-limit, empty, oversize, tools-change\./,
  );
});

test("an option that is given twice is refused, as only one value can hold", async () => {
  expect(await refusal("--condition", "direct", "--fault", "empty:call=2,call=3")).toMatch(/call/);
});

test("a trigger's tool that the path doesn't have is refused before anything is spent", async () => {
  const message = await refusal("--condition", "direct", "--fault", "empty:tool=get_devcie");
  expect(message).toContain("get_devcie");
});

test("a YAML file loads as Windows saves it, with faults in the short form or as objects", async () => {
  const lines = [
    "\uFEFF# The baseline comes first.",
    "- name: shop",
    "- name: busy",
    "  faults: rate-limit",
    "  recovery: { kind: retry, retries: 1, backoffMs: 1 }",
    "  timeoutMs: 5000",
    "- name: both",
    "  path: shop",
    "  faults:",
    "    - empty:call=2  # never reached",
    "    - kind: error-result",
    "      text: Sorry, no.",
    "      chance: 1",
  ];
  const file = fileWith(lines.join("\r\n"), "my conditions.yml");
  const { runs, resolved } = await resolve("--conditions", file);
  expect(runs.shop.batchConditions).toEqual(["shop", "busy", "both"]);
  expect(resolved.busy).toMatchObject({ recovery: { kind: "retry", retries: 1 }, timeoutMs: 5000 });
  expect(resolved.both).toMatchObject({ recovery: { kind: "none" }, timeoutMs: 60_000 });
  expect(runs.busy.calls[0]).toMatchObject({ isError: false, delivery: { attempts: 2 } });
  expect(runs.both.read).toMatchObject([{ isError: true, text: "Sorry, no." }]);
});

test("a fault that is written as an object takes its chance as a percentage", async () => {
  const yaml = "- name: b\n  faults:\n    - { kind: empty, chance: 100% }\n";
  const { runs } = await resolve("--conditions", fileWith(yaml, "mine.yaml"));
  expect(runs.b.faults).toEqual([{ kind: "empty", fired: true }]);
});

test("a condition is named as it was typed, percentage included", async () => {
  const { runs } = await resolve("--fault", "empty:chance=50%");
  expect(Object.keys(runs)).toContain("shop+empty:chance=50%");
});

test("--condition picks from a JSON file with tabs, and --timeout holds for each", async () => {
  const entries = ["empty", "hang", "split"].map((name) => ({
    name,
    faults: [name],
    timeoutMs: 9,
  }));
  const file = fileWith(JSON.stringify(entries, null, "\t"));
  const args = ["--conditions", file, "--condition", "split,empty", "--timeout", 7000];
  const { records } = await resolve(...args);
  expect(records.map(({ resolvedCondition }) => resolvedCondition.timeoutMs)).toEqual([7000, 7000]);
  expect(records[0].batchConditions).toEqual(["split", "empty"]);
});

const refusalOf = (yaml) => refusal("--conditions", fileWith(yaml, "mine.yaml"));

test.each([
  ["a misspelt field", "- name: mcp\n- name: b\n  fault: hang\n", /line [23]:.*"fault"/],
  ["a name used twice", "- name: b\n  faults: hang\n- name: b\n  faults: drop\n", /line 3:.* b\./],
  ["an unknown path", "- name: mcp\n- name: b\n  path: mpc\n", /line [23]:.*mpc/],
  ["a fault off its path", "- name: b\n  path: direct\n  faults: [crash]\n", /line 3:.*crash/],
  ["broken YAML", "- name: mcp\n- name: b\n\tfaults: hang\n", /line 3/],
  ["no entries", "# Nothing yet.\n", /mine\.yaml/],
])("a file with %s is refused, with the place", async (_, yaml, message) => {
  expect(await refusalOf(yaml)).toMatch(message);
});

test("a misspelt fault in a list is placed on its own line", async () => {
  const yaml = "- name: b\n  faults:\n    - hang\n    - drop\n    - crsh\n";
  expect(await refusalOf(yaml)).toMatch(/line 5:.*crsh/);
});

test("a space after a fault's colon, which YAML reads as a map, changes nothing", async () => {
  const yaml = "- name: b\n  faults:\n    - empty: call=2\n";
  const { resolved } = await resolve("--conditions", fileWith(yaml, "mine.yaml"));
  expect(resolved.b.faults).toEqual([{ kind: "empty", at: { call: 2 } }]);
});

test("in the example file, the recovery mends the faults that break the same runs without it", async () => {
  const out = tempFolder();
  const file = join(ROOT, "examples/conditions.yaml");
  const flags = ["--model", "scripted", "--tasks", "1", "--n", "1", "--out", out];
  expect((await cli(["experiment", "--conditions", file, ...flags])).code).toBe(0);
  const outcomes = recordsIn(out).map((run) => [run.condition, [run.correct, run.restarts]]);
  expect(Object.fromEntries(outcomes)).toEqual({
    mcp: [true, 0],
    flaky: [false, 0],
    "flaky-mended": [true, 1],
  });
});
