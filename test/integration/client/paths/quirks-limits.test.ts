import { beforeAll, describe, expect, test } from "vitest";
import {
  calling,
  codesOf,
  field,
  namesOf,
  object,
  probeMocks,
  replying,
  textOf,
  tool,
} from "../../../support/mock-servers.js";

const nested = (levels) =>
  levels === 1 ? field("string") : object({ a: nested(levels - 1) }, { description: "More." });
const deep = (levels) => ({ tools: [tool("deep", { inputSchema: nested(levels) }), tool("ping")] });
const only = "definitions";

describe("at the limits", () => {
  test.each([
    ["10,000 tools on 1,000 pages", { generate: { pages: 1000, perPage: 10 } }, 10_000],
    ["a schema 100 levels deep", deep(100), 2],
  ])("the probe takes %s", async (_, behaviour, count) => {
    const { code, paths } = await probeMocks({ a: behaviour }, [], { only });
    expect(code).toBe(0);
    expect(paths.a.tools).toHaveLength(count);
  });
});

describe("past the limits", () => {
  let result;
  beforeAll(async () => {
    const behaviours = {
      tools: { generate: { pages: 1, perPage: 10_001 } },
      spread: { generate: { pages: 1e9, perPage: 4000 } },
      pages: { generate: { pages: 1e9, perPage: 0 } },
      depth: deep(101),
      abyss: deep(1000),
      fine: {},
    };
    result = await probeMocks(behaviours, [], { only });
  });
  const listsOf = (name) =>
    result.servers[name].received().filter(({ method }) => method === "tools/list");

  test.each([
    ["tools", /10,?000 tools/],
    ["spread", /10,?000 tools/],
    ["pages", /1,?000 pages/],
    ["depth", /100 levels/],
    ["abyss", /100 levels/],
  ])("the server %s is refused, and the limit is named", (name, limit) => {
    expect(result.code).toBe(1);
    expect(result.paths[name]).toMatchObject({
      status: "failed",
      error: expect.stringMatching(limit),
    });
    expect(result.stderr).toMatch(limit);
  });

  test("no page is asked for once a limit is passed", () => {
    expect([listsOf("spread").length, listsOf("pages").length]).toEqual([3, 1000]);
  });

  test("the other tools and servers are still reported", () => {
    expect(namesOf(result.paths.depth)).toEqual(["ping"]);
    expect(result.paths.fine.status).toBe("ok");
  });
});

describe("large frames", () => {
  let result;
  beforeAll(async () => {
    const behaviour = replying({ large: { bytes: 11e6 }, huge: { bytes: 68e6 }, ping: {} });
    result = await probeMocks({ a: behaviour }, calling("large", "huge", "ping"), {
      only: "calls",
    });
  });

  test("one past the SDK's 10 MiB arrives whole, and is a finding", () => {
    expect(textOf(result.paths.a.calls[0]).length).toBe(11e6);
    expect(codesOf(result.paths.a.findings)).toContain("warning large_frame");
  });

  test("one past 64 MiB is refused by name, and the next call works", () => {
    const [, huge, ping] = result.paths.a.calls;
    expect(huge).toMatchObject({ isError: true, channel: "transport" });
    expect(textOf(huge)).toContain("64 MiB");
    expect(textOf(ping)).toBe("ping {}");
  });
});
