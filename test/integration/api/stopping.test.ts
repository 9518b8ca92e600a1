import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { recordsIn } from "../../support/cli.js";
import { experiment, inEmptyFolders, probe, RigFailure, replay } from "../../support/library.js";
import { answer, startMessagesServer } from "../../support/messages-server.js";
import { fileWith } from "../../support/mock-servers.js";

inEmptyFolders();

const scripted = { model: "scripted", condition: "direct" };
const mine = new Error("Mine");

test("a callback that rejects stops the call, which rejects with its error", async () => {
  const rejects = () => Promise.reject(mine);
  await expect(probe({ condition: "direct", onProgress: rejects })).rejects.toBe(mine);
  await expect(experiment({ ...scripted, effort: "low", onWarning: rejects })).rejects.toBe(mine);
});

test.each(["onRun", "onProgress"])("if %s throws, a run under way is stored", async (name) => {
  let stalled: () => void;
  const underWay = new Promise<void>((resolve) => {
    stalled = resolve;
  });
  let started = 0;
  const { url } = await startMessagesServer(
    ({ turn }) => {
      if (turn > 0) return new Promise(() => stalled());
      if (started++ === 0) return underWay.then(() => answer());
      return { ...answer(), stop_reason: "pause_turn" };
    },
    { key: null },
  );
  const listener = (value) => {
    if (String(value).startsWith("Starting")) return;
    throw mine;
  };
  const options = { model: "local", baseUrl: url, condition: "direct", n: 2, concurrency: 2 };
  await expect(experiment({ ...options, out: "out", [name]: listener })).rejects.toBe(mine);
  expect(recordsIn("out").map(({ stop }) => stop)).toEqual(["end_turn", "interrupted"]);
});

test("an abort before the first run writes nothing", async () => {
  const stop = new AbortController();
  const onWarning = () => stop.abort(mine);
  const call = experiment({
    ...scripted,
    effort: "low",
    out: "out",
    signal: stop.signal,
    onWarning,
  });
  await expect(call).rejects.toBe(mine);
  expect(readdirSync(".")).toEqual([]);
});

test("an abort while a probe counts tokens accepts no baseline", async () => {
  const stop = new AbortController();
  const { url } = await startMessagesServer(answer, { key: null });
  const options = { condition: "direct", only: "definitions", against: "base.json", accept: true };
  const onWarning = () => stop.abort(mine);
  const call = probe({ ...options, baseUrl: `${url}/nowhere`, signal: stop.signal, onWarning });
  await expect(call).rejects.toBe(mine);
  expect(existsSync("base.json")).toBe(false);
});

test("an abort stops a replay that makes no call", async () => {
  await experiment({ ...scripted, n: 2, turnCap: 1, out: "out" });
  const stop = new AbortController();
  const onProgress = () => stop.abort(mine);
  const call = replay({ from: "out", condition: "direct", signal: stop.signal, onProgress });
  await expect(call).rejects.toBe(mine);
});

test("the secret in a grader's error is not in its stack either", async () => {
  process.env.SHOP_TOKEN = "tok-9f27c41be0d85a63";
  const source = `export default {
    name: "shop", system: "", env: ["SHOP_TOKEN"],
    createTools: () => [{ name: "ping", description: "Pings.", inputSchema: { type: "object" }, handler: () => "" }],
    tasks: () => [{ id: "a", prompt: "Ping it." }],
    *solver() { return "pong"; },
    grade() { throw new Error("Refused " + process.env.SHOP_TOKEN); },
  };`;
  const suite = fileWith(source, "shop.mjs");
  const error = await experiment({ ...scripted, suite, n: 1 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RigFailure);
  expect(error.stack).toContain("Refused [SHOP_TOKEN]");
  expect(JSON.stringify([error.stack, error.result])).not.toContain(process.env.SHOP_TOKEN);
});
