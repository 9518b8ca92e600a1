import { expect, test } from "vitest";
import { openMcpPath } from "../../../../client/paths/mcp.js";
import { textOf, withPath } from "../../../../rig/core/path.js";
import { condition, isRunning, never, openOdd } from "../../../support/rig.js";

const callOnce = async (tool, input, changes) =>
  (await withPath(await openOdd("plain", changes), (path) => path.call(tool, input, never))).value;

const list = async (mode) => (await withPath(await openOdd(mode), (path) => path.list())).value;

test.each([-32603, -32000, -32001])(
  "a server's own error %i is on the protocol channel, and is not taken for a crash",
  async (code) => {
    const error = { code, message: "No quota", data: { retryAfter: 3 } };
    expect(await callOnce("fail", error, { recovery: { kind: "explain" } })).toEqual({
      delivery: expect.objectContaining({ lost: false, serverGone: false }),
      content: [{ type: "text", text: `MCP error ${code}: No quota` }],
      isError: true,
      channel: "protocol",
      code,
      data: { retryAfter: 3 },
    });
  },
);

test("a timeout is on the transport channel", async () => {
  const outcome = await callOnce("hang", {}, { timeoutMs: 50 });
  expect(outcome).toMatchObject({ isError: true, channel: "transport", code: -32001 });
});

test("images and structured results reach the model in the API's form", async () => {
  const image = await callOnce("result", {
    content: [{ type: "image", mimeType: "image/png", data: "AAAA" }],
  });
  expect(image.content).toEqual([
    { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } },
  ]);
  const structured = await callOnce("result", { content: [], structuredContent: { found: false } });
  expect(structured.content).toEqual([{ type: "text", text: '{"found":false}' }]);
});

test("the empty string is a cursor", async () => {
  expect((await list("paged")).map((tool) => tool.name)).toEqual(["a", "b"]);
});

test("a schema that the SDK rejects is kept as sent, and hides no other tool", async () => {
  expect(await list("bad-schema")).toEqual([
    { name: "union", input_schema: { anyOf: [] } },
    { name: "fine", input_schema: { type: "object" } },
  ]);
});

test.each([
  ["endless", "1000 pages"],
  ["crowded", "10000 tools"],
  ["deep", "100 levels"],
])("a list that is %s is refused, naming the limit of %s", async (mode, limit) => {
  await expect(list(mode)).rejects.toThrow(limit);
});

test("a server that dies at start is reported with its exit code and stderr", async () => {
  await expect(openOdd("dies-at-start")).rejects.toThrow(/code 3.*DATABASE_URL is not set/);
});

test("a command that doesn't exist is named", async () => {
  const opening = openMcpPath({ command: "wirerig-no-such-program", args: [] }, condition("mcp"));
  await expect(opening).rejects.toThrow(/could not be started.*wirerig-no-such-program/);
});

test("a flood on stderr doesn't block the call", async () => {
  expect(textOf((await callOnce("flood", {})).content)).toBe("flood");
});

test("closing ends a server that ignores SIGTERM, and what it started", async () => {
  const { value } = await withPath(await openOdd("stubborn"), (path) =>
    path.call("pids", {}, never),
  );
  const pids = JSON.parse(textOf(value.content));
  await expect.poll(() => Promise.all(pids.map(isRunning))).toEqual([false, false]);
});

test("an abort rejects a call in flight", async () => {
  const controller = new AbortController();
  await withPath(await openOdd("plain"), async (path) => {
    const call = path.call("hang", {}, controller.signal);
    controller.abort(new Error("enough"));
    await expect(call).rejects.toThrow("enough");
  });
});
