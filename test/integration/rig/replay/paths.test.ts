import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { cli, ROOT } from "../../../support/cli.js";
import { scripted } from "../../../support/edited-records.js";
import { answer, lookUp, reply } from "../../../support/messages-server.js";
import { pricedApi } from "../../../support/priced-api.js";

async function replay(...args) {
  const result = await cli(["replay", ...args, "--json"]);
  const runs = result.stdout ? JSON.parse(result.stdout).runs : [];
  return { ...result, runs, down: Object.fromEntries(runs.map((run) => [run.condition, run])) };
}
const json = JSON.stringify;

describe("the fleet's runs", () => {
  let made;
  const recordOf = (name) => made.records.find(({ condition }) => condition === name);
  beforeAll(async () => {
    made = await scripted({ condition: "direct,mcp,mcp-raw" });
  });

  test("read the same down mcp-raw as direct, and other definitions down mcp", async () => {
    const flags = ["--baseline", "direct", "--condition", "mcp-raw,mcp"];
    const { code, runs, down } = await replay(made.out, ...flags);
    const { id, toolCalls } = recordOf("direct");
    expect([code, runs.length]).toEqual([0, 2]);
    expect(down["mcp-raw"]).toMatchObject({ id, divergence: null, calls: toolCalls, unstable: [] });
    expect(down.mcp.divergence).toMatchObject({ at: "definitions", turn: null, call: null });
  });

  test("diverge from mcp at call 6 down mcp-crash", async () => {
    const { down } = await replay(made.out, "--baseline", "mcp", "--condition", "mcp-crash");
    const calls = recordOf("mcp").trace.flatMap(({ calls }, i) =>
      calls.map((each) => [i + 1, each]),
    );
    const [turn, { tool, content }] = calls[5];
    const { divergence } = down["mcp-crash"];
    expect(divergence).toMatchObject({ at: "result", call: 6, turn, tool });
    expect(json(divergence.before)).toContain(json(content[0].text));
    expect(json(divergence.after)).toMatch(/closed/i);
  });

  test("are identical on mcp-raw with report --replay, and not on mcp", async () => {
    const { comparisons } = await reportOf(made.out, "--replay");
    const calls = 2 * recordOf("direct").toolCalls;
    expect(comparisons).toMatchObject([
      { condition: "mcp", verdict: "inconclusive" },
      { condition: "mcp-raw", verdict: "identical", replayed: { runs: 2, calls, diverged: 0 } },
    ]);
  });
});

test("a bad call that only one side made keeps mcp-raw from being identical", async () => {
  const bad = reply([lookUp("AV3-007"), lookUp("ZZ9-999")]);
  const api = await pricedApi(({ run, turn }) => (run === 1 && turn === 0 ? bad : answer()));
  const { out } = await api.experiment({ condition: "direct", n: 1 });
  await api.experiment({ condition: "mcp-raw", n: 1, out });
  expect((await reportOf(out, "--replay", "--baseline", "direct")).comparisons).toMatchObject([
    { verdict: "inconclusive", replayed: { diverged: 1 } },
  ]);
});

test("a token and a clock are unstable, and a real change beside them still diverges", async () => {
  const suite = join(ROOT, "test/fixtures/session-suite.js");
  const { out } = await scripted({ suite });
  const flags = ["--suite", suite, "--condition", "mcp-raw,mcp", "--skip-definitions"];
  const { down } = await replay(out, ...flags);
  expect(down["mcp-raw"]).toMatchObject({ divergence: null, calls: 2 });
  expect(json(down["mcp-raw"].unstable)).toContain("token");
  expect(down.mcp.divergence).toMatchObject({ at: "result", turn: 2, call: 2 });
  expect(json(down.mcp.divergence.after)).toContain("12 of bolt");
});
