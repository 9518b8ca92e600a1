import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tempFolder } from "../../../support/cli.js";
import { done, ledger } from "../../../support/ledger.js";
import { piped, request } from "../../../support/proxy.js";

const line = fc.oneof(
  fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes)),
  fc.json().map((json) => Buffer.from(`${json}\n`)),
  fc.string({ unit: "binary" }).map((key) => Buffer.from(request(1, "read", { key }))),
  fc.constantFrom("\n", "\r\n", "\r").map((end) => Buffer.from(end)),
);
const AWKWARD = Buffer.concat([
  Buffer.from('\uFEFF{ "jsonrpc" : "2.0", "id": 12345678901234567890, "result": 1.0e2 }\r\n\n'),
  Buffer.from('null\n[]\n[null]\n{"method":"tools/call"}\n{"id":9,"method":"tools/call"}\n'),
  Buffer.from([0xff, 0xfe, 0xc3, 0x28, 0x00, 0x0a]),
  ...fc.sample(line, { seed: 20261226, numRuns: 500 }),
  Buffer.from(`\n${request(2, "read", { key: "é".repeat(6_000_000) })}no final newline`),
]);

test.each([
  ["no fault", []],
  ["a log", ["--log", "frames.jsonl"]],
])("with %s, each byte passes unchanged both ways", async (_, flags) => {
  const received = join(tempFolder(), "received");
  const { bytes, code, stderr } = await piped(flags, ["tee", received], AWKWARD);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(readFileSync(received).equals(AWKWARD)).toBe(true);
  expect(bytes.equals(AWKWARD)).toBe(true);
});

const IDLE_FAULT = ["--fault", "drop:tool=write"];

test("with a fault that nothing triggers, each line passes unchanged", async () => {
  const { bytes } = await piped(IDLE_FAULT, ["cat"], AWKWARD);
  const sorted = (all) => all.toString("latin1").split("\n").toSorted().join("\n");
  expect(sorted(bytes) === sorted(AWKWARD)).toBe(true);
});

test("with a fault that nothing triggers, lines keep their order", async () => {
  const input = `${request(1, "read", {})}not a message\n`;
  expect(String((await piped(IDLE_FAULT, ["cat"], input)).bytes)).toBe(input);
});

test("a fault takes the one reply, and leaves lines that share its id unchanged", async () => {
  const others = [
    '{ "jsonrpc": "2.0", "id": 0, "method": "ping" }\r\n',
    '{"jsonrpc":"2.0","id":"0","result":{"n":1.50}}\n',
    "log \xff\n",
  ];
  const said = [...others, '{"jsonrpc":"2.0","id":0,"result":{"content":[]}}\n', "tail"];
  const file = join(tempFolder(), "said");
  writeFileSync(file, said.join(""), "latin1");
  const server = ["sh", "-c", 'read line; cat "$0"', file];
  const { bytes } = await piped(["--fault", "drop"], server, request(0, "read", {}));
  expect(bytes.toString("latin1")).toBe(`${others.join("")}tail`);
});

const THREE = [..."abc"].map((key, at) => request(at + 1, "write", { key })).join("");
const answer = (id) =>
  JSON.stringify({
    jsonrpc: "2.0",
    id,
    result: { content: [{ type: "text", text: done("write", "abc"[id - 1]) }] },
  });

test.each([
  ["delay:ms=300,call=2", [1, 2, 3], "abc"],
  ["split:call=2", [1, 2, 3], "abc"],
  ["duplicate:call=2", [1, 2, 2, 3], "abc"],
  ["hang:call=1,drop:call=3", [2], "bc"],
  ["crash:call=2", [1], "a"],
  ["crash-after:call=2", [1], "ab"],
])("with stdin closed after three calls, %s gives the replies %j", async (fault, ids, ran) => {
  const server = ledger();
  const { lines, code } = await piped(["--fault", fault], server.argv, THREE);
  expect(lines.toSorted()).toEqual(ids.map(answer));
  if (fault.startsWith("delay")) expect(lines.at(-1)).toBe(answer(2));
  expect(server.events("ran").map(({ key }) => key)).toEqual([...ran]);
  expect(code === 0).toBe(!fault.startsWith("crash"));
});

test("--seed sets which calls are hit by chance", async () => {
  const input = Array.from({ length: 40 }, (_, id) => request(id, "read", { key: `k${id}` }));
  const answered = async (seed) => {
    const flags = ["--fault", "hang:chance=50%", "--seed", seed];
    return (await piped(flags, ledger().argv, input.join(""))).lines;
  };
  const first = await answered("7");
  expect(Math.abs(first.length - 20)).toBeLessThan(10);
  expect(await answered("7")).toEqual(first);
  expect(await answered("8")).not.toEqual(first);
});
