import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { executeRuns } from "../../../../rig/experiment/execute.js";
import { accessAt } from "../../../../rig/models/access.js";
import { fleet } from "../../../../suites/fleet/index.js";
import { cliWithApi, experiment, reportOf } from "../../../support/api-commands.js";
import { cli, ROOT, startProgram, tempFolder } from "../../../support/cli.js";
import {
  answer,
  call,
  failure,
  lookUp,
  reply,
  text,
  usage,
} from "../../../support/messages-server.js";
import { condition, scripted, scriptedContext } from "../../../support/rig.js";

const TOO_LONG = failure(400, "invalid_request_error", "prompt is too long: 9000 tokens > 8192");

describe("a prompt that is too long", () => {
  test("counts against a run that outgrew the context", async () => {
    const { code, record } = await experiment([reply([lookUp("AV3-007")]), TOO_LONG]);
    expect([code, record.stop]).toEqual([0, "model_context_window_exceeded"]);
  });

  test("excludes a run that never got to act", async () => {
    const { code, record } = await experiment([TOO_LONG]);
    expect([code, record.stop]).toEqual([1, "api_error"]);
  });
});

test("--turn-cap ends a run, and the last turn's calls are not run", async () => {
  const { record } = await experiment(() => reply([lookUp("AV3-007")]), { "turn-cap": 3 });
  expect(record).toMatchObject({ stop: "turn_cap", turns: 3, toolCalls: 2, correct: false });
});

test("a turn says how many attempts failed before it", async () => {
  const replies = [failure(529, "overloaded_error", "Overloaded"), answer()];
  expect((await experiment(() => replies.shift())).record.trace[0].retries).toBe(1);
});

test("arguments that aren't an object fail on every path", async () => {
  const script = [reply([call("count_devices", "all")]), answer()];
  const { records } = await experiment(script, { condition: "direct,mcp,mcp-raw" });
  expect(records.map((record) => record.trace[0].calls[0].isError)).toEqual([true, true, true]);
});

test("--prices gives a model its price", async () => {
  const prices = join(tempFolder(), "prices.json");
  const mine = { input: 1, cacheWrite: 2, cacheRead: 3, output: 4 };
  writeFileSync(prices, `\uFEFF${JSON.stringify({ models: { mine } })}\r\n`);
  const script = [answer({ usage: usage(1e6, 1e5, 1e4, 1e3) })];
  expect((await experiment(script, { model: "mine", prices })).record.costUsd).toBe(1.234);
});

test("a grader that throws ends the batch, and its run is kept", async () => {
  const grade = () => Promise.reject(new Error("no key"));
  const [task] = fleet.tasks(1);
  const planned = { task, condition: condition("direct"), repeat: 0, model: scripted };
  const batch = executeRuns([planned, planned], {
    ...scriptedContext(1),
    suite: { ...fleet, grade },
  });
  expect((await batch.next()).value).toMatchObject({ stop: "grader_error", correct: false });
  await expect(batch.next()).rejects.toThrow("no key");
});

test("a line separator in a reply, and the zeros of a power cut, lose no record", async () => {
  const { out } = await experiment([reply([text("one\u2028two")])]);
  appendFileSync(join(out, "records.jsonl"), Buffer.alloc(64));
  await cliWithApi(["experiment", "--condition", "direct", "--n", "1", "--out", out], [answer()]);
  const { groups, warnings } = await reportOf(out);
  expect(groups).toMatchObject([{ n: 2, correct: 1 }]);
  expect(warnings).toContainEqual(expect.stringContaining("torn"));
});

test("the key goes over plain http only to loopback", async () => {
  expect(await accessAt("http://127.0.0.1:1/v1/", "k")).toEqual({
    key: "k",
    baseUrl: "http://127.0.0.1:1",
  });
  expect((await accessAt("https://models.invalid", "k")).key).toBe("k");
  expect((await accessAt("http://models.invalid", "k")).key).toBeUndefined();
});

test("a flag that npm kept for itself is refused, not ignored", async () => {
  const { done } = startProgram("npm", ["run", "smoke", "--model=scripted"], { cwd: ROOT });
  expect(await done).toMatchObject({ code: 2, stderr: expect.stringContaining("Put -- before") });
});

test("a base URL that holds a password is refused without being quoted", async () => {
  const { code, stderr } = await cli(["smoke", "--base-url", "http://me:hunter2@127.0.0.1:1"]);
  expect([code, stderr.includes("hunter2")]).toEqual([2, false]);
});
