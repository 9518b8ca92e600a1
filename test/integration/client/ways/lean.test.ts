import { expect, test } from "vitest";
import { experiment, inEmptyFolders, probe, replay, report } from "../../../support/library.js";
import { field, mock, object, says, tool } from "../../../support/mock-servers.js";

inEmptyFolders();

const PLAIN = object({ query: field("string") });
const WORDY = { $schema: "http://json-schema.org/draft-07/schema#", ...PLAIN, required: [] };
const via = ["native", "lean"];
const scripted = { model: "scripted", n: 1 };

test("lean takes idle keywords out of any server's schemas, and passes calls and faults on", async () => {
  const server = mock({
    tools: [tool("ping", { inputSchema: WORDY })],
    replies: { ping: says("pong") },
  });
  const { paths, faults } = await probe({
    ...{ servers: [{ name: "mine", ...server.entry }], via, call: "ping={}" },
    ...{ only: "definitions,calls,faults", fault: "crash" },
  });
  expect(paths.map(({ name, tools }) => [name, tools[0].input_schema])).toEqual([
    ["mine", WORDY],
    ["mine+lean", PLAIN],
  ]);
  expect(paths[1].tokens.total).toBeLessThan(paths[0].tokens.total);
  expect(paths[1].calls).toMatchObject([{ content: [{ text: "pong" }] }]);
  expect(
    paths.map(({ findings }) => findings.some(({ code }) => code === "wasted_tokens")),
  ).toEqual([true, false]);
  expect(faults).toMatchObject([
    { path: "mine", fired: true },
    { path: "mine+lean", fired: true },
  ]);
});

test("the lean way hands the model what the lean server does", async () => {
  const only = "definitions";
  const [byWay] = (await probe({ condition: "mcp", via: "lean", only })).paths;
  const [byServer, plain] = (await probe({ condition: "mcp-lean,mcp", only })).paths;
  expect(byWay.tools).toEqual(byServer.tools);
  expect(byWay.tools).not.toEqual(plain.tools);
});

test("a way is recorded, reported, resumed and replayed as part of its condition", async () => {
  const options = { ...scripted, condition: "mcp", via, out: "out" };
  const { records } = await experiment(options);
  expect(
    records
      .map(({ condition, resolvedCondition, correct }) => [
        condition,
        resolvedCondition.way,
        correct,
      ])
      .sort(),
  ).toEqual([
    ["mcp+lean", "lean", true],
    ["mcp", undefined, true],
  ]);
  expect((await report({ from: "out" })).comparisons).toMatchObject([
    { condition: "mcp+lean", baseline: "mcp" },
  ]);
  expect((await experiment({ ...options, resume: true })).records).toEqual(records);
  await expect(experiment({ ...options, via: "native", resume: true })).rejects.toThrow(
    "no run of this plan",
  );
  const { runs } = await replay({ from: "out", baseline: "mcp+lean", condition: "mcp", via });
  expect(runs).toMatchObject([
    { condition: "mcp", divergence: { at: "definitions" } },
    { condition: "mcp+lean", divergence: null },
  ]);
});
