import { expect, test } from "vitest";
import { textOf, withPath } from "../../../../rig/core/path.js";
import { isRunning, never, openOdd } from "../../../support/rig.js";

const crashAt = (call) => ({ kind: "crash", at: { call } });
const restart = { kind: "restart", maxRestarts: 1 };
const CLOSED = "MCP error -32000: Connection closed";

const say = async (path, tool, input = {}) => textOf((await path.call(tool, input, never)).content);
const together = (path, tools) => Promise.all(tools.map((tool) => say(path, tool)));

test("a crash waits for slower earlier calls, kills the real process, and takes later calls", async () => {
  const { log } = await withPath(await openOdd("plain", { faults: [crashAt(4)] }), async (path) => {
    const [pid] = JSON.parse(await say(path, "pids"));
    const turn = [
      say(path, "late", { ms: 300 }),
      ...["c", "d", "e"].map((tool) => say(path, tool)),
    ];
    expect(await Promise.all(turn)).toEqual(["late", "c", CLOSED, CLOSED]);
    expect(await isRunning(pid)).toBe(false);
    expect(await say(path, "f")).toBe("Not connected");
  });
  expect(log).toMatchObject({ faults: [{ kind: "crash", fired: true }], restarts: 0 });
});

test.each([1, 2, 7, 12])(
  "of 12 parallel calls, a crash on call %i spares just those before",
  async (at) => {
    const tools = Array.from({ length: 12 }, (_, index) => `t${index + 1}`);
    const path = await openOdd("plain", { faults: [crashAt(at)] });
    const { value } = await withPath(path, () => together(path, tools));
    expect(value).toEqual(tools.map((tool, index) => (index + 1 < at ? tool : CLOSED)));
  },
);

test("one restart serves all the calls that died together, in their order", async () => {
  const path = await openOdd("plain", { faults: [crashAt(2)], recovery: restart });
  const { value, log } = await withPath(path, () => together(path, ["a", "b", "c", "d", "seen"]));
  expect(value).toEqual(["a", "b", "c", "d", "b c d seen"]);
  expect(log.restarts).toBe(1);
  expect(log.startupMs).toHaveLength(2);
});

test("a call is retried once, and restarts stop at their cap", async () => {
  const { log } = await withPath(await openOdd("plain", { recovery: restart }), async (path) => {
    expect(await say(path, "exit")).toBe(CLOSED);
    expect(await say(path, "a")).toBe("Not connected");
  });
  expect(log.restarts).toBe(1);
});

test("a delay holds only its tool's first reply, and other replies go past", async () => {
  const faults = [{ kind: "delay", at: { tool: "b", call: 1 }, ms: 60_000 }];
  const path = await openOdd("plain", { faults, timeoutMs: 1500 });
  const { value } = await withPath(path, () => together(path, ["a", "b", "b", "seen"]));
  expect(value).toEqual(["a", "MCP error -32001: Request timed out", "b", "a b b seen"]);
});

test("a crash is not held for ever by an earlier call that timed out", async () => {
  const path = await openOdd("plain", { faults: [crashAt(2)], timeoutMs: 1000 });
  const { value } = await withPath(path, async () => [
    await say(path, "hang"),
    await say(path, "a"),
  ]);
  expect(value).toEqual(["MCP error -32001: Request timed out", CLOSED]);
});

test("recovery leaves a timeout alone, since the server is still there", async () => {
  const path = await openOdd("plain", { recovery: restart, timeoutMs: 200 });
  const { value, log } = await withPath(path, () => say(path, "hang"));
  expect([value, log.restarts]).toEqual(["MCP error -32001: Request timed out", 0]);
});

test.each([
  ["log-line", "working...\n"],
  ["no-newline", "working..."],
])("injected noise reads as a server's own %s does", async (mode, text) => {
  const observe = async (path) => {
    const { value, log } = await withPath(path, () => say(path, "a"));
    return [value, log.transportErrors];
  };
  const faults = [{ kind: "noise", at: {}, text }];
  const real = await observe(await openOdd(mode, { timeoutMs: 1500 }));
  expect(await observe(await openOdd("plain", { faults, timeoutMs: 1500 }))).toEqual(real);
  expect(real[1]).toHaveLength(1);
});
