import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { toFlags, WITH_KEY } from "../../../support/api-commands.js";
import { recordsIn, startCli, tempFolder } from "../../../support/cli.js";
import { modelAt, PROVIDERS, refusal, replyOf } from "../../../support/model-api.js";

const SOON = { "retry-after-ms": "1" };
const failureOf = (promise) => promise.then(undefined, (error) => error);

vi.mock("node:timers/promises", async (real) => {
  const timers = await real();
  return { ...timers, setTimeout: vi.fn(timers.setTimeout) };
});

/** Each pause ends at once, and moves the clock on. */
async function withoutWaiting(provider, respond) {
  const api = await modelAt(provider, respond);
  vi.useFakeTimers({ toFake: ["Date"] });
  sleep.mockImplementation(async (ms) => void vi.setSystemTime(Date.now() + ms));
  onTestFinished(() => {
    sleep.mockReset();
    vi.useRealTimers();
  });
  return api;
}

describe.each(PROVIDERS)("with %s", (provider) => {
  test.each([429, 503, 529])(
    "a %i that lasts five minutes is waited out, aloud",
    async (status) => {
      const end = Date.now() + 300_000;
      const { ask, notices, bodies } = await withoutWaiting(provider, () =>
        Date.now() < end ? refusal(status, "Overloaded") : replyOf("Hi"),
      );
      const reply = await ask();
      expect(reply).toMatchObject({ stop: "end_turn", retries: bodies.length - 1 });
      expect(reply.waitedMs).toBeGreaterThan(240_000);
      expect(notices[0]).toMatch(/Trying again in 1 s, for up to 10 min.*Overloaded/);
      expect(notices.length).toBeGreaterThan(4);
    },
  );

  test("an overload with no end is given up on after about ten minutes", async () => {
    const { ask } = await withoutWaiting(provider, () => refusal(529, "Overloaded"));
    expect(await failureOf(ask())).toMatchObject({
      kind: "other",
      message: expect.stringMatching(/Gave up after (9|10) min/),
    });
  });

  test("a pause is as long as the server asks, unless that is too long to wait", async () => {
    const asks = (seconds) => refusal(429, "Slow down", { "retry-after": String(seconds) });
    const replies = [asks(90), replyOf("Hi"), asks(3600)];
    const { ask } = await withoutWaiting(provider, () => replies.shift());
    expect(await ask()).toMatchObject({ retries: 1, waitedMs: 90_000 });
    expect((await failureOf(ask())).message).toContain("a wait of 60 min");
  });

  test.each([
    [3, refusal(500, "Internal error", SOON)],
    [1, refusal(400, "Malformed", SOON)],
    [1, refusal(429, "You exceeded your current quota.", SOON)],
    [1, refusal(529, "Overloaded", { "x-should-retry": "false" })],
  ])("%i attempts are made for %j, and none may be billed", async (attempts, answer) => {
    const { ask, bodies } = await modelAt(provider, () => answer);
    expect((await failureOf(ask())).request.mayBeBilled).toBe(false);
    expect(bodies).toHaveLength(attempts);
  });

  test.each([
    ["a dropped connection", (_, response) => void response.destroy()],
    ["a gateway's timeout", () => refusal(504, "Timed out")],
    ["a reply that can't be read", () => ({ surprise: true })],
  ])("%s may be billed", async (_, respond) => {
    const { ask } = await withoutWaiting(provider, respond);
    expect((await failureOf(ask())).request.mayBeBilled).toBe(true);
  });

  test("a connection that never opened can't be billed", async () => {
    const { ask, server } = await withoutWaiting(provider, () => undefined);
    await once(server.close(), "close");
    expect((await failureOf(ask())).request.mayBeBilled).toBe(false);
  });
});

test("Ctrl-C ends a pause at once, and keeps the run for what it spent", async () => {
  const lookUp = { type: "tool_use", id: "a", name: "get_device", input: { device_id: "AV3-007" } };
  const { baseUrl, bodies } = await modelAt("anthropic", ({ messages }) =>
    messages.length === 1
      ? { ...replyOf(""), content: [lookUp] }
      : refusal(529, "Overloaded", { "retry-after": "500" }),
  );
  const out = tempFolder();
  const flags = toFlags({ condition: "direct", n: 2, out, "base-url": baseUrl });
  const { child, output, done } = startCli(["experiment", ...flags], { env: WITH_KEY });
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitFor(() => expect(output.stderr).toContain("Trying again in 8 min"), 60_000);
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  expect(recordsIn(out)).toMatchObject([{ stop: "interrupted", turns: 1 }]);
  expect(bodies).toHaveLength(2);
});
