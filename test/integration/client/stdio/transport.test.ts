import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { deserializeMessage, ReadBuffer } from "@modelcontextprotocol/sdk/shared/stdio.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Framer } from "../../../../client/wire/framer.js";
import { textOf, withPath } from "../../../../rig/core/path.js";
import { never, ODD_SERVER, openOdd } from "../../../support/rig.js";
import { SEEDED } from "../../../support/seeded.ts";

function readBySdk(chunks) {
  const buffer = new ReadBuffer();
  const events = [];
  for (const chunk of chunks) {
    buffer.append(chunk);
    do {
      try {
        events.push(buffer.readMessage());
      } catch {
        events.push("error");
      }
    } while (events.at(-1) !== null);
    events.pop();
  }
  return events;
}

function readByFramer(chunks) {
  const events = [];
  const framer = new Framer((line) => {
    try {
      events.push(deserializeMessage(line));
    } catch {
      events.push("error");
    }
  });
  for (const chunk of chunks) framer.push(chunk);
  return events;
}

test("any bytes, cut anywhere, give the messages and errors that the SDK's framing gives", () => {
  const message = fc
    .string({ unit: "grapheme" })
    .map((text) => JSON.stringify({ jsonrpc: "2.0", id: 1, result: { text } }));
  const piece = fc.oneof(
    message.map((text) => Buffer.from(`${text}\n`)),
    message.map((text) => Buffer.from(text)),
    fc.constantFrom("\n", "\r\n", "\r", "\uFEFF", "log ").map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 4 }).map((bytes) => Buffer.from(bytes)),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.array(fc.nat(400)), (pieces, cuts) => {
      const bytes = Buffer.concat(pieces);
      const starts = [0, ...cuts.toSorted((a, b) => a - b)];
      const chunks = starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
      expect(readByFramer(chunks)).toEqual(readBySdk(chunks));
    }),
    SEEDED,
  );
});

async function throughSdk(mode, tools) {
  const client = new Client({ name: "test", version: "1" });
  let errors = 0;
  client.onerror = () => {
    errors += 1;
  };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [ODD_SERVER, mode] }),
  );
  const read = [];
  for (const name of tools) {
    const call = client.callTool({ name, arguments: {} }, undefined, { timeout: 1500 });
    read.push(
      await call.then(
        ({ content }) => textOf(content),
        ({ message }) => message,
      ),
    );
  }
  await client.close();
  return { read, errors };
}

test.each([
  ["plain", ["a", "hang", "b", "exit", "c"]],
  ["log-line", ["a", "b"]],
  ["no-newline", ["a"]],
])("a %s server fails through our transport as it does through the SDK's", async (mode, tools) => {
  const { value, log } = await withPath(await openOdd(mode, { timeoutMs: 1500 }), async (path) => {
    const read = [];
    for (const name of tools) read.push(textOf((await path.call(name, {}, never)).content));
    return read;
  });
  expect({ read: value, errors: log.transportErrors.length }).toEqual(
    await throughSdk(mode, tools),
  );
});

test("a frame past the SDK's 10 MiB gets through, and one past 64 MiB names the limit", async () => {
  await withPath(await openOdd("plain"), async (path) => {
    const fits = await path.call("big", { bytes: 12 * 2 ** 20 }, never);
    expect(textOf(fits.content)).toHaveLength(12 * 2 ** 20);
    const over = await path.call("big", { bytes: 65 * 2 ** 20 }, never);
    expect(over).toMatchObject({ isError: true, channel: "transport" });
    expect(textOf(over.content)).toContain("limit of 64 MiB");
  });
});

test("the tap keeps lines as they were sent, even those that are not JSON", async () => {
  const { log } = await withPath(await openOdd("log-line"), (path) =>
    path.call("a", { n: 1 }, never),
  );
  expect(log.frames.slice(-3)).toEqual([
    { from: "client", text: expect.stringContaining('{"name":"a","arguments":{"n":1}}') },
    { from: "server", text: "working..." },
    {
      from: "server",
      text: '{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"a"}]}}',
    },
  ]);
});
