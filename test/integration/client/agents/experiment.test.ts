import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { reportOf, toFlags, WITH_KEY } from "../../../support/api-commands.js";
import { CLI, cli, recordsIn, tempFolder } from "../../../support/cli.js";
import { dialectServer, replyWith, use } from "../../../support/dialects.js";
import { call, failure, KEY, reply, text } from "../../../support/messages-server.js";
import {
  isRunning,
  mockAgent,
  repeatsResult,
  replayAgent,
  runAgent,
  sdkAgent,
  tasksFile,
} from "../../../support/mock-agents.js";

const KEY_NAMES = {
  messages: "ANTHROPIC_API_KEY",
  chat: "OPENAI_API_KEY",
  responses: "OPENAI_API_KEY",
  gemini: "GEMINI_API_KEY",
};
/** Of each reply of the loopback API: 10 tokens at a tenth of a cent. */
const USD = 0.01;

describe.each(Object.keys(KEY_NAMES))("an agent on the SDK for %s", (dialect) => {
  test.each([false, true])("is recorded and replayed (streamed: %s)", async (stream) => {
    const { url, seen } = await dialectServer(dialect, (_, turn) =>
      replyWith([turn % 2 === 0 ? use("c1", "find", { q: "é" }) : text("Found it.")]),
    );
    const [out, command] = [tempFolder(), sdkAgent(dialect, stream)];
    const flags = toFlags({ agent: command, suite: tasksFile(), n: 1, out, "base-url": url });
    const { code } = await cli(["experiment", ...flags], { env: { [KEY_NAMES[dialect]]: KEY } });
    expect(code).toBe(0);
    expect(recordsIn(out)).toMatchObject([
      {
        ...{ model: "any", correct: true, turns: 2, toolCalls: 1, system: "Be brief." },
        usage: { input: 200, cacheRead: 80, output: 20 },
        agent: { dialect },
        trace: [{ calls: [{ tool: "find", input: { q: "é" } }] }, { calls: [] }],
      },
    ]);
    expect(
      seen.map(({ headers }) => JSON.stringify(headers).match(/test-key|sk-wirerig/g)),
    ).toEqual([["test-key"], ["test-key"]]);
    expect(await replayAgent(out, { command })).toMatchObject({ divergence: null, calls: 1 });
    expect(seen).toHaveLength(2);
  });
});

test("agents on different APIs each record their own address, and drift holds them to it", async () => {
  const finds = (_, turn) =>
    replyWith([turn % 2 === 0 ? use("c1", "find", {}) : text("Found it.")]);
  const [first, second] = [
    await dialectServer("messages", finds),
    await dialectServer("chat", finds),
  ];
  const env = {
    ...{ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: first.url },
    ...{ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${second.url}/v1` },
  };
  const out = tempFolder();
  const agents = ["--agent", sdkAgent("messages"), "--agent", sdkAgent("chat"), "--names", "a,b"];
  await cli(["experiment", ...agents, ...toFlags({ suite: tasksFile(), n: 1, out })], { env });
  expect(
    Object.fromEntries(recordsIn(out).map((run) => [run.condition, run.settings.endpoint])),
  ).toEqual({ a: first.url, b: `${second.url}/v1` });

  const moved = { ...env, OPENAI_BASE_URL: `${first.url}/v1` };
  const twice = ["--agent", sdkAgent("chat"), "--agent", sdkAgent("chat"), "--names", "b,new"];
  const drift = ["drift", out, ...twice, "--baseline", "b", "--sample-all"];
  const { code, stderr } = await cli(drift, { env: moved });
  expect([code, first.seen.length]).toEqual([2, 2]);
  expect(stderr).toContain(`at ${second.url}/v1, and it would now be asked at ${first.url}/v1.`);
});

describe("an experiment on an agent", () => {
  test("passes its request on as it was, and gives it its prompt as one argument", async () => {
    const prompt = `"$(touch x)" ; 'a b' é`;
    const agent = mockAgent();
    const suite = tasksFile({ prompt, expected: "Found" });
    const { sent, record, out } = await runAgent(
      { command: `${agent.command} {prompt}` },
      { suite },
    );
    expect(sent[0].body).toEqual({
      ...{ model: "priced", max_tokens: 100, system: "Be brief." },
      messages: [{ role: "user", content: prompt }],
      tools: record.tools,
    });
    expect(record).toMatchObject({ correct: true, costUsd: 2 * USD });
    expect(JSON.stringify(agent.starts())).not.toContain(KEY);
    expect(readFileSync(join(out, "records.jsonl"), "utf8")).not.toContain(KEY);
  });

  test.each(["first", "last"])("counts a title, asked for %s, only in the cost", async (title) => {
    const { record, out } = await runAgent(mockAgent({ title }));
    expect(record).toMatchObject({ correct: true, turns: 2, system: "Be brief." });
    expect([record.costUsd, record.usage.output]).toEqual([3 * USD, 30]);
    expect((await reportOf(out)).warnings.join()).toContain("1 side request");
  });

  test("keeps a nested agent's turns out of the trace", async () => {
    const tools = { find: {}, research: { nested: "Dig." } };
    const suite = tasksFile({ prompt: "Hi", expected: "Found", calls: ["research"] });
    const { record } = await runAgent(mockAgent({ tools }), { suite });
    expect(record).toMatchObject({ correct: true, turns: 2, toolCalls: 1, costUsd: 4 * USD });
    expect(record.trace[0].calls[0].content).toEqual([text("It says: Found.")]);
  });

  test("counts a retry as no turn, and excludes a run whose API never answers", async () => {
    let failures = 1;
    const flaky = (at) =>
      at.turn === 1 && failures-- > 0
        ? failure(529, "overloaded_error", "Busy")
        : repeatsResult(at);
    const agent = mockAgent({ retries: 1 });
    const { record, again } = await runAgent(agent, {}, flaky);
    expect(record).toMatchObject({ correct: true, turns: 2, trace: [{}, { retries: 1 }] });
    failures = 2;
    expect(await again({})).toMatchObject({ code: 1, record: { stop: "api_error", turns: 1 } });
  });

  test("ends the batch at once on spent credit", async () => {
    const broke = () => failure(400, "invalid_request_error", "Your credit balance is too low");
    const { code, stderr, records } = await runAgent(mockAgent(), { n: 3 }, broke);
    expect([code, records.length]).toEqual([1, 1]);
    expect(stderr).toContain("Credit is spent");
  });

  test("grades stdout with --answer stdout", async () => {
    const suite = tasksFile({ prompt: "Hi", expected: 42 });
    const { record, again } = await runAgent(mockAgent({ prints: "It is 42." }), { suite });
    expect(record.correct).toBe(false);
    expect((await again({ answer: "stdout" })).record.correct).toBe(true);
  });

  test.each([
    [{ crash: "mid-run" }, "agent_crash"],
    [{ hang: "mid-run" }, "agent_hang"],
  ])("counts %j as its failure, and leaves nothing running", async (behaviour, stop) => {
    const agent = mockAgent({ ...behaviour, daemon: true, stderr: "Bad key $ENV:SHOP_TOKEN" });
    const { code, record, out } = await runAgent(agent, {
      timeout: 3000,
      env: "SHOP_TOKEN=ghp_9f8e7d6c5b4a39281706f5e4d3c2",
    });
    expect(code).toBe(0);
    expect(record).toMatchObject({ stop, correct: false, costUsd: USD });
    expect(record.error).toContain("Bad key [SHOP_TOKEN]");
    expect((await reportOf(out)).groups).toMatchObject([{ n: 1, excluded: 0 }]);
    expect(agent.starts().flatMap(({ pid, daemon }) => [pid, daemon].filter(isRunning))).toEqual(
      [],
    );
  });

  test("stops it at --turn-cap, before the model is asked again", async () => {
    const endless = () => reply([call("find", {})]);
    const { record, sent } = await runAgent(mockAgent(), { "turn-cap": 3 }, endless);
    expect(record).toMatchObject({ stop: "turn_cap", turns: 3, toolCalls: 3, correct: false });
    expect(sent).toHaveLength(3);
  });

  test("holds only the main conversation to --turn-cap", async () => {
    const tools = { find: {}, research: { nested: "Dig." } };
    const digsLong = (at) =>
      at.body.tools.length === 1 && at.turn < 3 ? reply([call("find", {})]) : repeatsResult(at);
    const { record, sent } = await runAgent(mockAgent({ tools }), { "turn-cap": 2 }, digsLong);
    expect([record.stop, record.turns, sent.length]).toEqual(["end_turn", 2, 6]);
  });

  test("gives no count of errors where none can be marked, and no time for a call with no result", async () => {
    const agent = mockAgent({ dropsReplies: true, steps: 2 });
    const { record, out } = await runAgent(agent, {}, () => reply([call("find", {})]));
    const [{ ms }, last] = record.trace.flatMap(({ calls }) => calls);
    expect(last.unanswered).toBe(true);
    expect((await reportOf(out)).groups).toMatchObject([
      { toolCalls: 2, toolErrors: null, msPerCall: ms, medianCallMs: ms },
    ]);
  });

  test("holds side requests to the budget too, and resumes within it", async () => {
    // A request may cost 0.1, so the fifth is the last that fits.
    const agent = mockAgent({ title: "first" });
    const { records, sent, out, again } = await runAgent(agent, { n: 2, budget: 0.145 });
    expect(sent).toHaveLength(5);
    expect(records.map(({ stop }) => stop)).toEqual(["end_turn", "budget"]);
    agent.become({ tools: { find: { description: "Another." } } });
    expect(await again({ out, budget: 1 }, "--resume")).toMatchObject({ code: 2, sent: [] });
    agent.become({});
    const resumed = await again({ out, budget: 1 }, "--resume");
    expect(resumed.sent).toHaveLength(3);
    expect((await reportOf(out)).groups).toMatchObject([{ n: 2, correct: 2 }]);
  });

  test("keeps concurrent runs apart, each with a key of its own", async () => {
    const agent = mockAgent();
    const words = ["one", "two", "three"];
    const suite = tasksFile(...words.map((word) => ({ prompt: word, expected: word })));
    const { promise: allAsked, resolve } = withResolvers();
    let asked = 0;
    const echo = async ({ turn, body }) => {
      if (turn === 0 && ++asked === words.length) resolve();
      await allAsked;
      return reply([turn === 0 ? call("find", {}) : text(body.messages[0].content)]);
    };
    const { records } = await runAgent(agent, { suite, concurrency: 3 }, echo);
    expect(records.map(({ correct, turns }) => [correct, turns])).toEqual(
      words.map(() => [true, 2]),
    );
    const keys = agent.starts().map(({ env }) => env.ANTHROPIC_API_KEY);
    expect(new Set(keys).size).toBe(keys.length);
  });

  test("passes on, keeps and flags a request that it can't decode", async () => {
    const post = { path: "/v1/embeddings", body: { model: "priced", input: "Hi", messages: [] } };
    const { record, sent, out } = await runAgent(mockAgent({ post }));
    expect(sent[0]).toMatchObject(post);
    expect(record).toMatchObject({ correct: true, turns: 2 });
    expect(record.agent.requests[0].undecoded).toMatchObject({ text: JSON.stringify(post.body) });
    expect((await reportOf(out)).warnings.join()).toContain("1 request that could not be decoded");
  });

  test("runs a suite's solver in place of a model, beside wirerig's own loop", async () => {
    const server = { command: process.execPath, args: [CLI, "server"] };
    const { command } = mockAgent({ server, prefix: "mcp__fleet__", title: "first" });
    const out = tempFolder();
    const flags = { agent: command, condition: "direct", model: "scripted", n: 1, out };
    expect((await cli(["experiment", ...toFlags(flags)])).code).toBe(0);
    const callsOf = (name) =>
      recordsIn(out)
        .find(({ condition }) => condition === name)
        .trace.flatMap(({ calls }) => calls.map(({ tool, input }) => [tool, input]));
    expect(callsOf("agent")).toEqual(callsOf("direct"));
    const { groups, comparisons } = await reportOf(out);
    expect(groups).toMatchObject([{ correct: 1 }, { correct: 1 }]);
    expect(comparisons).toMatchObject([{ condition: "agent", baseline: "direct" }]);
  });

  test("starts no run if the agent never calls the tap, or a flag can't reach it", async () => {
    const { command } = mockAgent({ crash: "at the start" });
    const run = (...flags) => cli(["experiment", "--agent", command, ...flags], { env: WITH_KEY });
    expect(await run()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/No run was started.*Trouble.*ANTHROPIC_BASE_URL/s),
    });
    expect(await run("--fault", "crash")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("wirerig proxy"),
    });
  });
});

function withResolvers() {
  const both = {};
  both.promise = new Promise((resolve) => Object.assign(both, { resolve }));
  return both;
}
