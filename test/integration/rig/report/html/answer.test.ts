import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { browserTest, openPage } from "../../../../support/browser.js";
import { cli, tempFolder } from "../../../../support/cli.js";
import { twoServers } from "../../../../support/drift.js";
import { folderOf, recordMakers, scripted } from "../../../../support/edited-records.js";
import { mockAgent } from "../../../../support/mock-agents.js";
import { field, object, probe, probeMocks, tool } from "../../../../support/mock-servers.js";
import { pageOf, rowsIn } from "../../../../support/traces.js";

const opened = async (...from) => (await openPage(await pageOf(...from))).page;
const textOf = (page, selector) => page.locator(selector).first().textContent();

browserTest("the first screen says what changed, what it costs and what to do", async () => {
  const { out } = await scripted({ condition: "direct,mcp-crash", n: 3 });
  await cli(["probe", "--condition", "direct,mcp", "--only", "definitions", "--out", out]);
  const page = await opened(out);
  expect(await page.title()).toBe("mcp-crash and mcp against direct, on fleet - wirerig");
  const seen = await page.$$eval("main :is(p, dd, tbody tr)", (all) =>
    all
      .filter((each) => each.checkVisibility() && each.getBoundingClientRect().bottom < innerHeight)
      .map(({ textContent }) => textContent),
  );
  for (const words of [
    /^mcp-crash is less accurate than direct/,
    /scripted.*no model/,
    /\b129 more tokens.*\$/,
    /wirerig experiment/,
    /^mcp-crash.*worse.*0\/3.*a crash at call 6/,
    /^direct.*baseline.*3\/3.*no MCP/,
  ])
    expect(seen).toContainEqual(expect.stringMatching(words));
});

browserTest("a regression in turns is red and first, though accuracy is inconclusive", async () => {
  const { tasks } = await recordMakers();
  const slow = tasks("slow", 12, () => ({ turns: 6 }));
  const page = await opened(folderOf([tasks("direct", 12), tasks("alike", 12), slow]));
  expect(await textOf(page, ".headline")).toMatch(/^slow is worse than direct in turns/);
  expect(await textOf(page, "#verdicts li")).toMatch(/^worse in turns .*can't tell if slow/);
  expect((await rowsIn(page.locator("#conditions"))).map((row) => row.slice(0, 2))).toEqual([
    ["direct", "baseline"],
    ["alike", "inconclusive"],
    ["slow", "worse in turns"],
  ]);
  for (const place of [".headline", "#verdicts .label", "#conditions tr:last-child .label"]) {
    const colour = page.locator(place).first();
    expect(await colour.evaluate((each) => getComputedStyle(each).color)).toBe("rgb(192, 31, 47)");
  }
});

browserTest("agents and clients each have their view", async () => {
  const out = tempFolder();
  const agents = ["Be brief.", "Be kind."].map((system) => mockAgent({ system }).command);
  const flags = agents.flatMap((command) => ["--agent", command]);
  await probe([...flags, "--names", "old,new", "--out", out], { only: "definitions" });
  // A framework would have to be installed, so an agent's path is given what a framework's has.
  const stored = JSON.parse(readFileSync(join(out, "probe.json"), "utf8"));
  const handling = [{ subject: "a JSON-RPC error", outcome: "ends the run", lost: true }];
  const client = { ...stored.paths[0], source: undefined, name: "shop+kit", server: "shop" };
  stored.paths.push({ ...client, handling });
  writeFileSync(join(out, "probe.json"), JSON.stringify(stored));

  const page = await opened(out);
  expect(await textOf(page, "#agents")).toMatch(/new, against old: .*the system prompt differs/);
  expect((await rowsIn(page.locator("#agents"))).map(([name, , system]) => [name, system])).toEqual(
    [
      ["old", "Be brief."],
      ["new", "Be kind."],
    ],
  );
  expect(await textOf(page, "#clients")).toContain("kit: a JSON-RPC error ends the run.");
  expect(await rowsIn(page.locator("#clients"))).toContainEqual(["shop+kit", "ends the run"]);
});

browserTest(
  "servers together show each one's share, and how they stand with a target",
  async () => {
    const inputSchema = object({ id: field("string") }, { anyOf: [{ required: ["id"] }] });
    const { cwd } = await probeMocks(
      { docs: { tools: [tool("search")] }, orders: { tools: [tool("order", { inputSchema })] } },
      ["--together", "--target", "anthropic"],
      { only: "definitions" },
    );
    const page = await opened(join(cwd, "runs"));
    expect(await page.title()).toBe("docs and orders together - wirerig");
    expect(await textOf(page, ".headline")).toMatch(/fails on anthropic/);
    expect(await textOf(page, '#targets [data-tone="bad"]')).toBe("fails");
    const shares = await rowsIn(page.locator("#definitions table:visible", { hasText: "Share" }));
    expect(shares.map(([server]) => server).toSorted()).toEqual(["docs", "orders"]);
  },
);

browserTest("drift heads the page, with its interval and every step", async () => {
  const { run, folder } = await twoServers();
  const { first } = await run("--samples", "5");
  const page = await opened(folder);
  expect(await page.title()).toMatch(/^new against old/);
  expect(await textOf(page, ".headline")).toMatch(/acts differently on new than on old/);
  expect(await textOf(page, "#drift svg")).toContain("new: against old, changed");
  const steps = await rowsIn(page.locator("#drift details"));
  expect(steps).toHaveLength(first.steps.length);
  expect(steps[0].slice(3, 5)).toEqual(["search 5 of 5", "list_all 5 of 5"]);
  expect(await rowsIn(page.locator("#drift table:visible"))).toEqual(steps.slice(0, 2));
});
