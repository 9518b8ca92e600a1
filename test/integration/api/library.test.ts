import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, ROOT, recordsIn, startProgram } from "../../support/cli.js";
import {
  experiment,
  InputError,
  inEmptyFolders,
  ModelError,
  probe,
  replay,
  report,
} from "../../support/library.js";
import {
  answer,
  call,
  failure,
  KEY,
  reply,
  startMessagesServer,
  text,
  usage,
} from "../../support/messages-server.js";
import { httpMock } from "../../support/mock-http.js";
import { fileWith, mock, replying, says, tool } from "../../support/mock-servers.js";
import { BY_REPLY } from "../../support/priced-api.js";
import { isRunning } from "../../support/rig.js";

inEmptyFolders();

const SECRET = "tok-9f27c41be0d85a63";
const only = ["definitions"];
const scripted = { model: "scripted", condition: ["direct", "mcp-raw"], n: 2 };
const suite = () => fileWith([{ id: "a", prompt: "Ping it.", expected: "pong" }], "tasks.json");
const pinging = ({ turn }) => reply([turn === 0 ? call("ping", {}) : text("pong")]);
const running = (server) => Promise.all(server.starts().map(({ pid }) => isRunning(pid)));

/** The options for a model that costs ten cents a reply. */
async function pricedModel(script) {
  const { url, requests } = await startMessagesServer(
    async (at) => ({ usage: usage(100, 0, 0, 100), ...(await script(at)) }),
    { key: null },
  );
  const prices = fileWith({ models: { priced: BY_REPLY } });
  return { requests, options: { model: "priced", baseUrl: url, prices, maxTokens: 100 } };
}

test("probe gives what probe.json holds, for servers on stdio and on HTTP", async () => {
  const remote = await httpMock({ tools: [tool("ping", { description: "Pings." })] });
  const servers = [
    { name: "old", command: mock().command },
    { name: "new", url: remote.url },
  ];
  const lines = [];
  const result = await probe({ servers, only, out: "out", onProgress: (line) => lines.push(line) });
  expect(result).toStrictEqual(JSON.parse(readFileSync("out/probe.json", "utf8")));
  expect(result.paths).toMatchObject([
    { name: "old", status: "ok" },
    { name: "new", identical: false, changes: [{ tool: "ping", pointer: "/description" }] },
  ]);
  expect(lines).toEqual(["probe: listing old", "probe: listing new", "Wrote out/probe.json."]);
});

test("a server's own env and headers reach it alone, and their secrets are in no result", async () => {
  const echoing = replying({ ping: says(`Hello ${SECRET}`) });
  const [first, second, remote] = [mock(echoing), mock(), await httpMock(echoing)];
  const result = await probe({
    servers: [
      { ...first.entry, env: { API_TOKEN: SECRET }, cwd: ROOT },
      second.entry,
      { url: remote.url, headers: { "X-Api-Key": SECRET } },
    ],
    call: { tool: "ping", input: { query: "a" } },
    only: "calls",
  });
  expect(result.paths.map(({ name }) => name)).toEqual(["server", "server-2", "server-3"]);
  expect(first.starts()).toMatchObject([
    { env: { API_TOKEN: SECRET }, cwd: join(ROOT, ".").replace(/\/$/, "") },
  ]);
  expect(second.starts()[0].env).not.toHaveProperty("API_TOKEN");
  expect(remote.requests[0].headers["x-api-key"]).toBe(SECRET);
  expect(first.calls()).toEqual([["ping", { query: "a" }]]);
  expect(result.paths[0].calls[0].content[0].text).toMatch(/^Hello \[/);
  expect(JSON.stringify(result)).not.toContain(SECRET);
});

test("a server that fails and a gate that fails are results, and a broken entry is an error with one", async () => {
  const servers = [mock().entry, mock({ tools: [] }).entry, mock({ dies: { code: 3 } }).entry];
  expect(await probe({ servers, only, failOn: "breaking" })).toMatchObject({
    paths: [{ status: "ok" }, { status: "ok" }, { status: "failed" }],
    gate: { passed: false },
  });
  const config = fileWith({ mcpServers: { good: mock().entry, bad: {} } });
  const error = await probe({ config, only }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.result.paths).toMatchObject([{ status: "ok" }, { name: "bad", status: "failed" }]);
});

test("experiment, report and replay give what their commands store and print", async () => {
  const seen = [];
  const out = join(process.cwd(), "out");
  const made = await experiment({ ...scripted, out, onRun: (record) => seen.push(record) });
  expect(made.records).toStrictEqual(recordsIn(out));
  expect(seen).toStrictEqual(made.records);
  expect(made).toMatchObject({
    failures: [],
    groups: [
      { n: 2, correct: 2 },
      { n: 2, correct: 2 },
    ],
  });

  const printed = async (...args) => (await cli(args)).stdout;
  const reported = await report({ from: [out], baseline: "direct" });
  expect(reported).toStrictEqual(JSON.parse(await printed("report", out, "--format", "json")));
  expect(reported.comparisons).toStrictEqual(made.comparisons);
  expect(made.text).toBe(await printed("report", out));
  const { text: csv } = await report({ from: out, format: "csv" });
  expect(csv).toBe(await printed("report", out, "--format", "csv"));
  const { failures } = await report({ from: out, failOn: "inconclusive" });
  expect(failures).toEqual([expect.stringMatching(/mcp-raw against direct.*inconclusive/)]);

  const replayed = await replay({ from: out, baseline: "direct", condition: "mcp" });
  expect(replayed.runs.map(({ divergence }) => divergence.at)).toEqual([
    "definitions",
    "definitions",
  ]);
  expect(replayed).toStrictEqual(
    JSON.parse(
      await printed("replay", out, "--baseline", "direct", "--condition", "mcp", "--json"),
    ),
  );
});

test("with no out, nothing is written, and a budget still holds", async () => {
  const { options, requests } = await pricedModel(answer);
  const { records, warnings } = await experiment({
    ...options,
    condition: "direct",
    n: 9,
    budget: 0.35,
  });
  expect([records.length, requests.length]).toEqual([3, 3]);
  expect(warnings).toContainEqual(expect.stringMatching(/^Stopped: \$0.30 of the budget/));
  await probe({ condition: "direct", only });
  expect(readdirSync(".")).toEqual([]);
});

test("the command resumes what the library began, and the library gives the whole batch", async () => {
  const { options } = await pricedModel(pinging);
  const [server, out] = [mock(), join(process.cwd(), "out")];
  const plan = { ...options, suite: suite(), n: 3, out };
  const servers = [{ name: "mine", command: server.command }];
  expect((await experiment({ ...plan, servers, budget: 0.25 })).records).toHaveLength(1);
  const flags = Object.entries({
    ...plan,
    server: server.command,
    names: "mine",
    budget: 0.45,
  }).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`,
    String(value),
  ]);
  expect((await cli(["experiment", ...flags, "--resume"])).stderr).toContain(
    "Resuming, after 1 of 3",
  );
  const { records, groups } = await experiment({ ...plan, servers, resume: true });
  expect(records).toEqual(recordsIn(out));
  expect(groups).toMatchObject([{ n: 3, correct: 3 }]);
});

test("an abort stops one of two calls at once, with its servers, and leaves the other to finish", async () => {
  const stop = new AbortController();
  const stalled = await pricedModel(({ turn }) =>
    turn === 0 ? pinging({ turn }) : new Promise(() => stop.abort(new Error("Enough"))),
  );
  const aborted = new Promise((resolve) => stop.signal.addEventListener("abort", resolve));
  const working = await pricedModel((at) => aborted.then(() => pinging(at)));
  const [first, second] = [mock(), mock()];
  const run = ({ options }, { entry }, rest) =>
    experiment({ ...options, suite: suite(), servers: [entry], n: 2, ...rest });
  const results = await Promise.allSettled([
    run(stalled, first, { signal: stop.signal, out: "stalled" }),
    run(working, second),
  ]);
  expect(results).toMatchObject([
    { reason: { message: "Enough" } },
    { value: { records: [{ correct: true }, { correct: true }] } },
  ]);
  expect(recordsIn("stalled")).toMatchObject([{ stop: "interrupted", costUsd: 0.1 }]);
  expect([await running(first), await running(second)]).toEqual([
    [false, false],
    [false, false, false],
  ]);
  await expect(probe({ signal: stop.signal })).rejects.toThrow("Enough");
});

test("if onRun throws, the runs under way are stopped before the call rejects", async () => {
  let asked = 0;
  const { options } = await pricedModel(() => (asked++ === 0 ? answer() : new Promise(() => {})));
  const server = mock();
  const onRun = () => Promise.reject(new Error("Mine"));
  const call = experiment({
    ...options,
    suite: suite(),
    servers: [server.entry],
    n: 9,
    concurrency: 3,
    onRun,
  });
  await expect(call).rejects.toThrow("Mine");
  expect(await running(server)).toEqual([false, false, false, false]);
});

test("a refused key is a ModelError, which holds the runs that were paid for, and not the key", async () => {
  process.env.ANTHROPIC_API_KEY = KEY;
  const refusal = failure(401, "authentication_error", `Bad key ${KEY}`);
  const { options } = await pricedModel(({ run }) => (run < 2 ? answer() : refusal));
  const error = await experiment({ ...options, condition: "direct", n: 5 }).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(ModelError);
  expect(error.kind).toBe("fatal");
  expect(error.result.records.map(({ stop }) => stop)).toEqual([
    "end_turn",
    "end_turn",
    "api_error",
  ]);
  expect(JSON.stringify([error.message, error.result])).not.toContain(KEY);
});

test("two calls that write to one folder at once leave whole files", async () => {
  const out = "out";
  const both = (call) => Promise.all([call(), call()]);
  await both(() => probe({ condition: "direct", only, out }));
  await both(() => experiment({ ...scripted, condition: "direct", out }));
  expect(readdirSync(out).sort()).toEqual(["probe.json", "records.jsonl"]);
  expect(await report({ from: out })).toMatchObject({
    groups: [{ n: 4 }],
    probes: [{}],
    warnings: [],
  });
});

test("in a program of its own it prints nothing, takes no signal, and lets the program end", async () => {
  const program = `
    const { experiment, probe, replay, report } = await import(${JSON.stringify(join(ROOT, "dist/bundle/index.js"))});
    const hooks = () => process.eventNames().filter((name) => /^SIG|^un/.test(String(name)));
    await probe({ servers: [${JSON.stringify(mock({ stderr: "Noise\n" }).entry)}], only: "definitions,calls" });
    await experiment({ model: "scripted", condition: "direct", n: 12, concurrency: 12, effort: "low", out: "out" });
    await report({ from: "out", format: "csv" });
    await replay({ from: "out/records.jsonl", baseline: "direct", condition: "direct" });
    await report({ from: "nowhere" }).catch(() => {});
    console.log(JSON.stringify([hooks(), process.exitCode]));`;
  const ended = await startProgram(process.execPath, ["--input-type=module", "-e", program]).done;
  expect(ended).toMatchObject({ code: 0, stdout: "[[],null]\n", stderr: "" });
});
