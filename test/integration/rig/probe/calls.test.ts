import { beforeAll, describe, expect, test } from "vitest";
import { cli } from "../../../support/cli.js";
import {
  calling,
  codesOf,
  field,
  fileWith,
  findingsOn,
  mock,
  object,
  probe,
  probeMocks,
  replying,
  says,
  targets,
  tool,
} from "../../../support/mock-servers.js";

const READ_ONLY = { annotations: { readOnlyHint: true } };
const ORDER = object(
  { sku: field("string"), count: field("integer", { minimum: 3, maximum: 9 }) },
  { required: ["sku", "count"], additionalProperties: false },
);
const tools = [
  tool("list", READ_ONLY),
  tool("quote", { ...READ_ONLY, inputSchema: ORDER }),
  tool("order", { inputSchema: ORDER }),
  tool("wipe", { annotations: { readOnlyHint: false } }),
  tool("unsure", { annotations: { readOnlyHint: "false" } }),
  tool("mixed", { annotations: { readOnlyHint: true, destructiveHint: true } }),
];

/** What a new server is sent by a probe with all its default parts. */
async function callsFor(...flags) {
  const server = mock({ tools });
  const result = await cli(["probe", "--server", server.command, ...flags]);
  return { ...result, calls: server.calls() };
}

describe("which tools are called", () => {
  test("none, unless named or opted in, even with --malformed", async () => {
    expect(await callsFor()).toMatchObject({ code: 0, calls: [] });
    expect((await callsFor("--malformed")).calls).toEqual([]);
  });

  test("each of --call and --calls, once and in order, with its input as given", async () => {
    const input = { sku: "a=b é", count: "3", extra: [null, { deep: 1.5 }] };
    const listed = [
      { tool: "wipe", input: {} },
      { tool: "order", input: { sku: "B" } },
    ];
    const flags = ["--call", `order=${JSON.stringify(input)}`, "--calls", fileWith(listed)];
    const { code, calls } = await callsFor(...flags);
    expect(code).toBe(0);
    expect(calls).toEqual([["order", input], ...listed.map(({ tool, input }) => [tool, input])]);
  });

  test("with --call-read-only, the plainly read-only ones, with input that fits", async () => {
    const { servers } = await probeMocks({ a: { tools } }, ["--call-read-only"]);
    expect(servers.a.calls()).toEqual([
      ["list", {}],
      ["quote", { sku: expect.any(String), count: 3 }],
    ]);
  });

  test("one server's readOnlyHint doesn't opt in another's tool of the same name", async () => {
    const behaviours = { a: { tools: [tool("sync", READ_ONLY)] }, b: { tools: [tool("sync")] } };
    const { servers } = await probeMocks(behaviours, ["--call-read-only"]);
    expect([servers.a.calls(), servers.b.calls()]).toEqual([[["sync", {}]], []]);
  });

  test.each([
    ["a --call that isn't JSON", () => ["--call", "order={sku:1}"], /order/],
    ["a --calls file that isn't there", () => ["--calls", "gone.json"], /gone\.json/],
    ["a listed call with no tool", () => ["--calls", fileWith([{ input: {} }])], /tool/],
  ])("none, if there is %s", async (_, flags, message) => {
    const { code, stderr, calls } = await callsFor(...calling("list"), ...flags());
    expect({ code, calls }).toEqual({ code: 2, calls: [] });
    expect(stderr).toMatch(message);
  });

  test("a number in --call that parsing would change is refused, not sent altered", async () => {
    const server = mock();
    const args = ["--server", server.command, "--call", 'ping={"id":9007199254740993}'];
    const { code, stderr } = await probe(args, { only: "calls" });
    expect({ code, calls: server.calls() }).toEqual({ code: 2, calls: [] });
    expect(stderr).toContain("9007199254740993");
  });
});

describe("--malformed", () => {
  const good = { sku: "A1", count: 4 };
  let paths, servers;
  beforeAll(async () => {
    const strict = { tools, replies: { order: says("Bad input", { isError: true }) } };
    const args = ["--call", `order=${JSON.stringify(good)}`, "--malformed"];
    ({ paths, servers } = await probeMocks({ lax: { tools }, strict }, args));
  });

  test("derives each kind of flaw from the schema, one at a time", () => {
    expect(paths.lax.calls.map(({ flaw, input }) => [flaw, input])).toEqual([
      [undefined, good],
      ["wrong_type", { sku: 1, count: 4 }],
      ["wrong_type", { sku: "A1", count: "4" }],
      ["missing", { count: 4 }],
      ["missing", { sku: "A1" }],
      ["out_of_range", { sku: "A1", count: 10 }],
      ["unknown_key", { ...good, wirerig_unknown: true }],
    ]);
  });

  test("sends every server the same inputs, unaltered, and only to the named tool", () => {
    const planned = paths.lax.calls.map(({ input }) => ["order", input]);
    expect([servers.lax.calls(), servers.strict.calls()]).toEqual([planned, planned]);
  });

  test("finds the server that takes them", () => {
    expect(codesOf(findingsOn(paths.lax, "order"))).toEqual(["warning unchecked_input"]);
    expect(findingsOn(paths.strict, "order")).toEqual([]);
  });
});

test("results are compared with the first server's", async () => {
  const failed = says("No stock", { isError: true });
  const before = replying({ same: says("3"), text: says("3"), fails: says("3"), moved: failed });
  const moved = { error: { code: -32603, message: "No stock" } };
  const after = replying({ same: says("3"), text: says("4"), fails: failed, moved });
  const args = calling("same", "text", "fails", "moved");
  const { code, paths } = await probeMocks({ before, after, again: before }, args);
  const of = (name) => paths.after.differences.filter(({ item }) => item === `${name}={}`);
  expect(code).toBe(0);
  expect([paths.again.differences, of("same")]).toEqual([[], []]);
  expect(of("text")).toMatchObject([{ before: "3", after: "4", level: "model-visible" }]);
  expect(of("fails")).toContainEqual(expect.objectContaining({ level: "breaking" }));
  expect(of("moved")).toContainEqual(
    expect.objectContaining({ pointer: "/channel", before: "result", after: "protocol" }),
  );
});

test("latency repeats the named call alone, and reports how often it did", async () => {
  const server = mock({ tools });
  const args = [...targets({ a: server }), ...calling("list")];
  const { latency } = (await probe(args, { only: "latency" })).paths.a;
  const positive = expect.toSatisfy((value) => value > 0);
  expect(latency).toMatchObject({ tool: "list", medianMs: positive, startupMs: positive });
  expect(latency.p95Ms).toBeGreaterThanOrEqual(latency.medianMs);
  expect(new Set(server.calls().map(([name]) => name))).toEqual(new Set(["list"]));
  expect(server.calls().length).toBeGreaterThanOrEqual(latency.calls + latency.warmupCalls);
});
