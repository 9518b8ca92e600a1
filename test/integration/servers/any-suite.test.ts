import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, test } from "vitest";
import { z } from "zod";
import { openDirectPath } from "../../../client/paths/direct.js";
import { textOf } from "../../../rig/core/path.js";
import * as mcp from "../../../servers/mcp.js";
import * as raw from "../../../servers/raw.js";
import { condition, never } from "../../support/rig.js";

const echo = { name: "echo", description: "Echo.", handler: (input) => input };
const inputSchema = {
  type: "object",
  properties: { word: { type: "string" } },
  required: ["word"],
};
const zodSchema = z.object({ word: z.string() });

async function connect({ createServer }, tool) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer({ info: { name: "test", version: "1" }, tools: [tool] }).connect(far);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(near);
  return client;
}

const direct = (tool, changes) =>
  openDirectPath(() => [tool], { ...condition("direct"), ...changes });

test("a JSON Schema is derived from a zod schema", async () => {
  const { tools } = await (await connect(raw, { ...echo, zodSchema })).listTools();
  expect(tools[0].inputSchema).toEqual(inputSchema);
  expect((await direct({ ...echo, zodSchema }).list())[0].input_schema).toEqual(inputSchema);
});

test("a zod schema is derived from a JSON Schema, and checks input", async () => {
  const client = await connect(mcp, { ...echo, inputSchema });
  expect((await client.listTools()).tools[0].inputSchema).toMatchObject(inputSchema);
  expect(await client.callTool({ name: "echo", arguments: { word: 1 } })).toMatchObject({
    isError: true,
  });
});

test("a tool with neither schema is named", async () => {
  await expect(direct(echo).list()).rejects.toThrow('"echo" has no schema');
});

test("McpServer strips an unknown property, which reaches the handler on the other paths", async () => {
  const tool = { ...echo, inputSchema, zodSchema };
  const input = { word: "a", extra: 1 };
  const via = async (server) =>
    textOf(
      (await (await connect(server, tool)).callTool({ name: "echo", arguments: input })).content,
    );
  expect(await via(mcp)).toBe('{"word":"a"}');
  expect(await via(raw)).toBe('{"word":"a","extra":1}');
  expect(textOf((await direct(tool).call("echo", input, never)).content)).toBe(
    '{"word":"a","extra":1}',
  );
});

test("McpServer moves a description first only when describe() follows optional()", async () => {
  const shape = {
    a: z.string().optional().describe("A."),
    b: z.string().describe("B.").optional(),
  };
  const { tools } = await (await connect(mcp, { ...echo, zodSchema: z.object(shape) })).listTools();
  expect(Object.values(tools[0].inputSchema.properties).map(Object.keys)).toEqual([
    ["description", "type"],
    ["type", "description"],
  ]);
});

test("an in-process handler can't change the caller's input", async () => {
  const input = { word: "a" };
  const handler = (given) => Object.assign(given, { word: "b" });
  const { content } = await direct({ ...echo, inputSchema, handler }).call("echo", input, never);
  expect([textOf(content), input]).toEqual(['{"word":"b"}', { word: "a" }]);
});

test("an in-process handler that never returns times out", async () => {
  const path = direct(
    { ...echo, inputSchema, handler: () => new Promise(() => {}) },
    { timeoutMs: 20 },
  );
  expect(await path.call("echo", {}, never)).toMatchObject({ isError: true, channel: "transport" });
});

test("a wire fault on the direct path is refused, not ignored", () => {
  expect(() => direct(echo, { faults: condition("mcp-crash").faults })).toThrow(
    "crash can't happen to direct",
  );
});
