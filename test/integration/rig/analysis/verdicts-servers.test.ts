import { appendFileSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { cli, tempFolder } from "../../../support/cli.js";
import { failure } from "../../../support/messages-server.js";
import { fileWith, mock, object, targets, tool } from "../../../support/mock-servers.js";
import { pricedApi } from "../../../support/priced-api.js";
import { jsonOf, numberedTasks, relaying, SHOP, shop } from "../../../support/shop.js";

const OPEN = { pattern: "Open" };

async function compared(
  servers,
  { count = 1, checks = OPEN, script = relaying("status") },
  ...more
) {
  const api = await pricedApi(script);
  const flags = { suite: numberedTasks(count, checks), n: 1 };
  return api.experiment(flags, "--reuse-server", ...targets(servers), ...more);
}

const replayArgs = (out, servers) => [
  "report",
  out,
  "--replay",
  "--allow-calls",
  ...targets(servers),
];
const replayed = async (out, servers) =>
  (await jsonOf(...replayArgs(out, servers), "--format", "json")).comparisons[0];

describe("identical", () => {
  test("never overrides a sampled difference that hides in a changing value", async () => {
    const servers = {
      before: shop({}, "--say", "Your ticket is TRANDOM today"),
      after: shop({}, "--say", "Your ticket is undefinedRANDOM today"),
    };
    const { out } = await compared(servers, { count: 12, checks: { pattern: "is T\\d+" } });
    expect(await replayed(out, servers)).toMatchObject({ verdict: "worse", difference: -1 });
  });

  test("is not given when a value was skipped, which is shown", async () => {
    const servers = {
      a: shop({}, "--say", "Open at RANDOM"),
      b: shop({}, "--say", "Open at RANDOM"),
    };
    const { out } = await compared(servers, {});
    const { stdout } = await cli(replayArgs(out, servers));
    expect(stdout).toMatch(/the same apart from 2 changing values.*status.*\d{3}/);
    expect((await replayed(out, servers)).verdict).toBe("inconclusive");
  });

  test("is ruled out by instructions that differ, and given when they don't", async () => {
    const servers = { cents: shop({ UNIT: "cents" }), dollars: shop({ UNIT: "dollars" }) };
    const { out, stderr, sent } = await compared(servers, {});
    expect(stderr).toMatch(/instructions of cents and dollars differ.*--instructions/);
    expect(JSON.stringify(sent)).not.toContain("Give amounts");
    expect(await replayed(out, servers)).toMatchObject({
      verdict: "inconclusive",
      replayed: { instructionsDiffer: true },
    });
    const alike = { a: servers.cents, b: servers.cents };
    expect((await replayed((await compared(alike, {})).out, alike)).verdict).toBe("identical");
  });
});

test("--instructions hands each server's to the model, and a fork keeps them", async () => {
  const servers = { cents: shop({ UNIT: "cents" }), dollars: shop({ UNIT: "dollars" }) };
  const api = await pricedApi(relaying("status"));
  const suite = numberedTasks(1, OPEN);
  const { out, stderr, sent } = await api.experiment(
    { suite, n: 1 },
    "--instructions",
    ...targets(servers),
  );
  const units = sent.map(({ body }) => /amounts in (\w+)/.exec(JSON.stringify(body.system))[1]);
  expect(units.toSorted()).toEqual(["cents", "cents", "dollars", "dollars"]);
  expect(stderr).not.toContain("not sent");
  expect((await reportOf(out)).comparisons).toMatchObject([{ verdict: "inconclusive" }]);

  const others = { ...servers, same: servers.cents };
  const forked = await api.experiment(
    { suite, "fork-from": out, baseline: "cents" },
    ...targets(others),
  );
  const shared = forked.records.map(({ condition, fork }) => [condition, fork.sharedTurns]);
  expect(Object.fromEntries(shared)).toEqual({ dollars: 0, same: 2 });
});

describe("when the API refuses what a tool returned", () => {
  const servers = { slim: shop(), bulky: shop({ BULKY: "1" }) };
  const rows = relaying("rows", (prompt) => ({ page: prompt % 6 }));
  const refusing = (...why) => ({
    count: 66,
    checks: { pattern: "42" },
    script: (at) => (JSON.stringify(at.body).length > 50_000 ? failure(...why) : rows(at)),
  });

  test("as too large, that counts against the condition", async () => {
    const { out, code } = await compared(servers, refusing(413, "request_too_large", "Too large"));
    const { groups, comparisons } = await reportOf(out);
    expect(code).toBe(0);
    expect(groups[1]).toMatchObject({
      n: 66,
      correct: 55,
      excluded: 0,
      stops: { model_context_window_exceeded: 11 },
    });
    expect(comparisons[0].verdict).toBe("worse");
  });

  test("for no stated reason, the excluded runs leave no verdict", async () => {
    const { out } = await compared(servers, refusing(400, "invalid_request_error", "No"));
    const { groups, comparisons } = await reportOf(out);
    expect(groups[1]).toMatchObject({ n: 55, correct: 55, excluded: 11 });
    expect(comparisons[0]).toMatchObject({ verdict: null, withExcluded: "worse" });
    const { code, stdout } = await cli(["report", out, "--fail-on", "worse"]);
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining("if the excluded runs had been wrong"),
    ]);
  });
});

describe("another server under the same name", () => {
  test.each([
    ["REGION", ["--env", "REGION=eu"], ["--env", "REGION=us"]],
    ["REGION", ["--env", "REGION=zone-7f3a"], ["--env", "REGION=zone-9c1b"]],
    [
      "version that the server reports",
      ["--env", "SHOP_VERSION=1.0.0"],
      ["--env", "SHOP_VERSION=2.0.0"],
    ],
  ])("gets its own row and can't be resumed: %s, %j", async (named, first, second) => {
    const api = await pricedApi(relaying("status"));
    const flags = {
      suite: numberedTasks(1, OPEN),
      n: 2,
      out: tempFolder(),
      server: shop().command,
    };
    await api.experiment(flags, ...first);
    const resumed = await api.experiment(flags, ...second, "--resume");
    expect([resumed.code, resumed.stderr]).toEqual([2, expect.stringContaining(named)]);
    await api.experiment(flags, ...second);
    const { groups, warnings } = await reportOf(flags.out);
    expect(groups.map(({ n }) => n)).toEqual([2, 2]);
    expect(warnings.join()).toContain(named);
  });

  test.each([
    ["an edited script", (script) => appendFileSync(script, "// Edited.\n") ?? [], "script"],
    ["another --reset", () => ["--reset", "true other"], "--reset"],
  ])("is told by %s", async (_, change, named) => {
    const api = await pricedApi(relaying("status"));
    const script = fileWith(readFileSync(SHOP, "utf8"), "shop.mjs");
    const flags = {
      suite: numberedTasks(1, OPEN),
      n: 1,
      out: tempFolder(),
      server: `node ${script}`,
    };
    await api.experiment(flags);
    const { code, stderr } = await api.experiment(flags, ...change(script), "--resume");
    expect([code, stderr]).toEqual([2, expect.stringContaining(named)]);
  });

  test("is not suspected when only a token was renewed, though that is said", async () => {
    const api = await pricedApi(relaying("status"));
    const flags = {
      suite: numberedTasks(1, OPEN),
      n: 1,
      out: tempFolder(),
      server: shop().command,
    };
    for (const token of ["first-1", "second-2"])
      await api.experiment(flags, "--env", `TOKEN=${token}`);
    const { groups, warnings } = await reportOf(flags.out);
    expect([groups.length, warnings.join()]).toEqual([1, expect.stringContaining("TOKEN")]);
  });
});

describe("before anything is spent", () => {
  test("a check that names a tool that no server has is refused", async () => {
    const { code, stderr, sent } = await compared({ a: shop() }, { checks: { calls: "statsu" } });
    expect([code, sent, stderr]).toEqual([2, [], expect.stringMatching(/statsu.*status/)]);
  });

  test("Anthropic's schema rules stop only runs on its API", async () => {
    const union = mock({ tools: [tool("ping", { inputSchema: object({}, { oneOf: [{}] }) })] });
    const run = (...model) => cli(["experiment", "--dry-run", "--server", union.command, ...model]);
    expect((await run("--model", "claude-opus-5")).code).toBe(1);
    for (const provider of ["openai", "anthropic"]) {
      const local = [
        "--provider",
        provider,
        "--model",
        "small",
        "--base-url",
        "http://127.0.0.1:9",
      ];
      expect(await run(...local)).toMatchObject({
        code: 0,
        stderr: expect.stringContaining("root_combinator"),
      });
    }
  });
});

test("a difference between servers that were run at different times says so", async () => {
  const api = await pricedApi(relaying("status"));
  const flags = { suite: numberedTasks(12, OPEN), n: 1, out: tempFolder() };
  await api.experiment(flags, "--reuse-server", ...targets({ a: shop() }));
  await api.experiment(flags, "--reuse-server", ...targets({ b: shop({}, "--say", "Shut") }));
  const { comparisons, warnings } = await reportOf(flags.out);
  expect([comparisons[0].verdict, warnings]).toEqual([
    "worse",
    [expect.stringContaining("different times")],
  ]);
});
