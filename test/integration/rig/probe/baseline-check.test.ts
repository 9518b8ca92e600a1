import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, tempFolder } from "../../../support/cli.js";
import {
  calling,
  fileWith,
  mock,
  probe,
  says,
  targets,
  tool,
} from "../../../support/mock-servers.js";

const stamped = (time, count = 3) => ({
  ping: { result: { content: [], structuredContent: { time, count } } },
});
const beside = (time, timeout = 5) => ({
  ping: says("pong", { structuredContent: { time: { utc: time }, timeout } }),
});
const SAME = { tools: [tool("ping"), tool("find")], replies: beside(1) };
const REORDERED = { ...SAME, tools: SAME.tools.toReversed() };
const REWORDED = { ...SAME, tools: [tool("ping", { description: "Pings." }), tool("find")] };
const REMOVED = { ...SAME, tools: [tool("ping")] };

const flagsFor = (behaviour) => [...targets({ stock: mock(behaviour) }), ...calling("ping")];
const read = (file) => readFileSync(file, "utf8");
const baselineOf = async (behaviour) =>
  read(join((await probe(flagsFor(behaviour))).cwd, "runs/probe.json"));

let saved;
beforeAll(async () => {
  saved = await baselineOf(SAME);
});

/** Probes a behaviour against a new copy of the baseline. */
async function against(behaviour, ...flags) {
  const file = fileWith(saved, "probe.json");
  const result = await probe([...flagsFor(behaviour), "--against", file, ...flags]);
  return { ...result, file, gate: result.probe?.gate };
}

describe("--against", () => {
  test("an unchanged server passes, with no differences", async () => {
    const { code, gate } = await against(SAME, "--fail-on", "cosmetic");
    expect({ code, gate }).toMatchObject({ code: 0, gate: { passed: true, differences: [] } });
  });

  test.each([
    ["cosmetic", "by default", 0, REORDERED, []],
    ["cosmetic", "from cosmetic", 1, REORDERED, ["--fail-on", "cosmetic"]],
    ["model-visible", "from breaking", 0, REWORDED, ["--fail-on", "breaking"]],
    ["breaking", "from breaking", 1, REMOVED, ["--fail-on", "breaking"]],
  ])("a %s change, failing %s, exits %i", async (level, _, expected, behaviour, flags) => {
    const { code, gate, file } = await against(behaviour, ...flags);
    expect(gate).toMatchObject({ passed: expected === 0, differences: [{ level }] });
    expect(code).toBe(expected);
    expect(read(file)).toBe(saved);
  });

  test("a model-visible change exits 1, shows the diff, and spares a baseline in --out", async () => {
    const out = tempFolder();
    const file = fileWith(saved, "probe.json", out);
    const flags = ["--only", "definitions,calls", "--out", out, "--against", "./probe.json"];
    const { code, stdout } = await cli(["probe", ...flagsFor(REWORDED), ...flags], { cwd: out });
    expect(code).toBe(1);
    expect(stdout).toMatch(/model-visible.*stock.*ping.*\/description.*stock list\..*Pings\./);
    expect(read(file)).toBe(saved);
  });

  test("still fails on changes when --fail-on names only a severity", async () => {
    expect((await against(REMOVED, "--fail-on", "error")).code).toBe(1);
  });

  test("a server under a new name is not passed unseen", async () => {
    const args = [...targets({ renamed: mock(REMOVED) }), "--against", fileWith(saved)];
    expect((await probe(args)).code).toBe(1);
  });

  test.each([
    ["isn't there", () => "old.json"],
    ["isn't a probe", () => fileWith({ mcpServers: {} }, "old.json")],
  ])("a baseline that %s exits 2 before any call", async (_, file) => {
    const server = mock();
    const args = ["--server", server.command, ...calling("ping"), "--against", file()];
    const { code, stderr } = await probe(args);
    expect({ code, calls: server.calls() }).toEqual({ code: 2, calls: [] });
    expect(stderr).toContain("old.json");
  });
});

describe("--accept", () => {
  test("shows the changes, exits 0 and rewrites the baseline, which then passes", async () => {
    const { code, gate, file } = await against(REMOVED, "--accept");
    expect(code).toBe(0);
    expect(gate).toMatchObject({ accepted: true, differences: [{ item: "find" }] });
    const next = await probe([...flagsFor(REMOVED), "--against", file]);
    expect([next.code, next.probe.gate.differences]).toEqual([0, []]);
  });

  test("keeps the baseline if the server fails to start", async () => {
    const { code, file } = await against({ dies: { code: 1, stderr: "" } }, "--accept");
    expect(code).toBe(1);
    expect(read(file)).toBe(saved);
  });
});

describe("--ignore", () => {
  const IGNORE = ["--ignore", "/structuredContent/time"];

  test("skips what is under the pointer, but not a key that only starts the same", async () => {
    const { gate } = await against({ ...SAME, replies: beside(2, 6) }, ...IGNORE);
    expect(gate).toMatchObject({
      ignored: 1,
      differences: [{ pointer: "/structuredContent/timeout", before: 5, after: 6 }],
    });
  });

  test("passes a timestamp that the model reads as the text of structuredContent", async () => {
    const file = fileWith(await baselineOf({ replies: stamped(1) }));
    const args = [...flagsFor({ replies: stamped(2) }), "--against", file, ...IGNORE];
    const { code, probe: found } = await probe(args);
    expect([code, found.gate.differences]).toEqual([0, []]);
  });

  test("warns of each pointer that matches nothing, and of no other", async () => {
    const flags = [...IGNORE, "--ignore", "/structuredContent/tiem"];
    const { code, stderr, probe: found } = await against({ ...SAME, replies: beside(2) }, ...flags);
    expect(code).toBe(0);
    expect(found.warnings).toEqual([expect.stringContaining("--ignore /structuredContent/tiem")]);
    expect(stderr).toContain("--ignore /structuredContent/tiem matched no difference");
  });

  test("warns likewise between two servers, with no gate", async () => {
    const servers = targets({ old: mock(SAME), new: mock({ ...SAME, replies: beside(2) }) });
    const args = [...servers, ...calling("ping"), ...IGNORE, "--ignore", "/tiem"];
    expect((await probe(args)).probe.warnings).toEqual([expect.stringContaining("--ignore /tiem")]);
  });

  test("doesn't warn while the first baseline is written", async () => {
    const args = ["--against", join(tempFolder(), "baseline.json"), "--accept", ...IGNORE];
    expect((await probe([...flagsFor(SAME), ...args])).probe.warnings).toEqual([]);
  });

  test("must be given a JSON Pointer", async () => {
    const { code, stderr } = await against(SAME, "--ignore", "structuredContent.time");
    expect(code).toBe(2);
    expect(stderr).toContain("--ignore");
  });
});

describe("with no baseline", () => {
  test("--token-budget passes at the budget, and fails one token past it", async () => {
    const { total } = JSON.parse(saved).paths[0].tokens;
    const under = (budget) => probe([...flagsFor(SAME), "--token-budget", String(budget)]);
    expect((await under(total)).code).toBe(0);
    const { code, stderr } = await under(total - 1);
    expect(code).toBe(1);
    expect(stderr).toMatch(new RegExp(`stock.*${total}.*${total - 1}`));
  });

  test.each([
    ["error", 0],
    ["warning", 1],
    ["info", 1],
  ])("a warning, under --fail-on %s, exits %i", async (severity, expected) => {
    const flags = flagsFor({ tools: [tool("ping", { description: "" })] });
    const { code, probe: found } = await probe([...flags, "--fail-on", severity]);
    expect([code, found.gate.passed]).toEqual([expected, expected === 0]);
  });

  test.each([
    ["--accept", []],
    ["--fail-on", ["fatal"]],
  ])("%s %s is refused", async (flag, values) => {
    const { code, stderr } = await probe([...flagsFor(SAME), flag, ...values]);
    expect(code).toBe(2);
    expect(stderr).toContain(flag);
  });
});
