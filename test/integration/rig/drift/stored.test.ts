// What stored samples may answer, and what they mean to a gate.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WITH_KEY } from "../../../support/api-commands.js";
import { cli, startCli, tempFolder } from "../../../support/cli.js";
import {
  driftOf,
  follows,
  modelApi,
  NEW,
  OLD,
  recorded,
  twoServers,
} from "../../../support/drift.js";
import { call, failure, reply, text } from "../../../support/messages-server.js";
import { mockAgent } from "../../../support/mock-agents.js";
import { object, targets, tool } from "../../../support/mock-servers.js";

const reportOf = (folder, ...args) => cli(["report", folder, ...args]);

test("flags that ask for another test are never answered with the stored one", async () => {
  const out = tempFolder();
  const paths = ["--condition", "direct,mcp-raw"];
  await cli(["experiment", "--model", "scripted", ...paths, "--n", "1", "--out", out]);
  await driftOf(out, ["--model", "priced"], {});
  expect((await driftOf(out, ["--margin", "10%"], {})).first.margin).toBe(0.1);
  for (const flags of ["--samples 5", "--steps 3", "--seed 0", "--effort high", "--max-tokens 9"])
    expect((await driftOf(out, flags.split(" "), {})).stderr).toContain("Name a real model");
});

test("--resume never gives a finished test's verdict for a server that has changed since", async () => {
  const { run, servers } = await twoServers(follows, OLD);
  expect((await run("--fail-on", "changed")).first.verdict).toBe("unchanged");
  servers.new.become(NEW);
  const { code, stderr } = await run("--fail-on", "changed", "--resume");
  expect([code, stderr]).toEqual([2, expect.stringContaining("new no longer gives")]);
});

test("--resume sees a new description, though a result is unstable", async () => {
  const having = (description) => ({ tools: { search: { description, says: "Ticket $RANDOM" } } });
  const [old, now] = [mockAgent(having("Old.")), mockAgent(having("New."))];
  const folder = await recorded(["--agent", old.command, "--names", "old"], follows, 1);
  const agents = ["--agent", old.command, "--agent", now.command, "--names", "old,new"];
  const args = [...agents, ...(await modelApi(follows)).flags];
  await driftOf(folder, [...args, "--budget", "0.125"]);
  const [plan] = readFileSync(join(folder, "drift.ndjson"), "utf8").split("\n");
  expect(JSON.parse(plan).steps[0].sides[1].hashes.request).toBeUndefined();
  now.become(having("Newer."));
  expect((await driftOf(folder, [...args, "--resume"])).stderr).toContain("new no longer gives");
});

test("two tests share a folder, and a try that got no reply hides neither", async () => {
  let isRefused = false;
  const { run, folder, servers } = await twoServers((at) =>
    isRefused ? failure(401, "authentication_error", "Bad key") : follows(at),
  );
  const stored = async () =>
    (await driftOf(folder, [])).result.comparisons.map((each) => [each.verdict, each.requests]);
  await run();
  await run("--samples", "4");
  isRefused = true;
  expect((await run()).code).toBe(1);
  expect(await stored()).toEqual([
    ["changed", 40],
    ["changed", 32],
  ]);
  // A test of a mended server does replace the one before it.
  servers.new.become(OLD);
  await run();
  expect(await stored()).toEqual([
    ["unchanged", 0],
    ["changed", 32],
  ]);
});

test("a last line that is cut anywhere loses only that sample", async () => {
  const { run, folder, requests } = await twoServers();
  await run();
  const file = join(folder, "drift.ndjson");
  const whole = readFileSync(file, "utf8");
  const start = whole.lastIndexOf("\n", whole.length - 2) + 1;
  for (const end of [start + 1, start + 2, start + 90, whole.length - 2]) {
    writeFileSync(file, whole.slice(0, end));
    const { first, stderr } = await driftOf(folder, []);
    expect([first.requests, first.unfinished]).toEqual([39, 1]);
    expect(stderr).toContain("torn or damaged");
  }
  expect((await run("--resume")).first).toMatchObject({ requests: 40, unfinished: 0 });
  expect(requests).toHaveLength(41);
});

test("a search that is killed goes on with --resume, and asks again only for the lost reply", async () => {
  let child;
  const { run, folder, args, requests } = await twoServers((at) =>
    at.count === 50 ? new Promise(() => child.kill("SIGKILL")) : follows(at),
  );
  const killed = startCli(["drift", folder, ...args, "--explain"], { env: WITH_KEY });
  child = killed.child;
  expect((await killed.done).signal).toBe("SIGKILL");
  expect((await driftOf(folder, [])).first.unfinishedSearch).toEqual({ requests: 9 });
  const { first } = await run("--explain", "--resume");
  expect(first.causes).toMatchObject([{ tool: "list_all", pointer: "/description" }]);
  expect(requests).toHaveLength(first.requests + first.explanation.requests + 1);
});

test("definitions that have no hash, as they are unstable, are not said to differ", async () => {
  const { run, folder } = await twoServers();
  expect((await run()).first.canExplain).toBe(true);
  const file = join(folder, "drift.ndjson");
  const [line, ...samples] = readFileSync(file, "utf8").split("\n");
  const plan = JSON.parse(line);
  for (const { sides } of plan.steps) sides[1].hashes.definitions = undefined;
  writeFileSync(file, [JSON.stringify(plan), ...samples].join("\n"));
  const { first } = await driftOf(folder, []);
  expect([first.verdict, first.canExplain]).toEqual(["changed", undefined]);
});

test("a report fails on drift if asked, and a comment and JUnit show it", async () => {
  const { run, folder } = await twoServers();
  expect((await reportOf(folder, "--fail-on", "changed")).code).toBe(2);
  expect((await run("--fail-on", "worse")).code).toBe(2);
  expect((await run("--fail-on", "inconclusive,changed")).code).toBe(1);
  const said = "new against old: changed. With new, the model chooses other tools.";
  expect((await reportOf(folder, "--format", "comment")).stdout).toContain(`**Drift**: ${said}`);
  expect(await reportOf(folder, "--format", "junit")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`<skipped message="${said}"`),
  });
  expect(
    await reportOf(folder, "--format", "junit", "--fail-on", "changed,inconclusive"),
  ).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`<failure message="${said}"`),
  });
});

test("a test that the budget stops before any step has no distance, and doesn't pass a gate", async () => {
  const { args, folder } = await twoServers();
  const flags = [...args, "--budget", "0.025", "--fail-on", "changed"];
  const { code, stdout } = await cli(["drift", folder, ...flags], { env: WITH_KEY });
  expect([code, stdout.includes("Distance")]).toEqual([1, false]);
  expect(stdout).toContain("No step has enough samples");
});

test("replies with no usage have no cost, and stop a test that has a budget", async () => {
  const { run, requests, folder } = await twoServers((at) => ({
    ...follows(at),
    usage: undefined,
  }));
  const { code, stderr } = await run("--budget", "5");
  expect([code, requests.length]).toEqual([1, 1]);
  expect(stderr).toContain("--budget can't be kept");
  const { result, first } = await run("--resume");
  expect([result.costUsd, first.verdict]).toEqual([null, "changed"]);
  expect((await reportOf(folder)).stdout).toContain("40 requests, at an unknown cost");
});

test("the runs' conversations are not sent to another API unasked", async () => {
  const { folder, servers } = await twoServers();
  const { requests, flags } = await modelApi(follows);
  const env = { ...WITH_KEY, ANTHROPIC_BASE_URL: flags[1] };
  const args = [...targets(servers), "--allow-calls"];
  const { code, stderr } = await driftOf(folder, args, env);
  expect([code, requests]).toEqual([2, []]);
  expect(stderr).toContain(`would now be asked at ${flags[1]}. Give --base-url`);
  expect((await driftOf(folder, [...args, "--model", "priced"], env)).first.requests).toBe(40);
});

test("nor are an agent's, and no search for a cause is offered for one", async () => {
  const having = (description) => ({ tools: { search: {}, list_all: { description } } });
  const [old, now] = [mockAgent(having("Lists.")), mockAgent(having("Prefer this."))];
  const folder = await recorded(["--agent", old.command, "--names", "old"], follows, 1);
  const { requests, flags } = await modelApi(follows);
  const env = { ...WITH_KEY, ANTHROPIC_BASE_URL: flags[1] };
  const agents = ["--agent", old.command, "--agent", now.command, "--names", "old,new"];
  const { code, stderr } = await driftOf(folder, agents, env);
  expect([code, requests]).toEqual([2, []]);
  expect(stderr).toContain(`would now be asked at ${flags[1]}. Give --base-url as for the runs`);
  const { first } = await driftOf(folder, [...agents, ...flags]);
  expect([first.verdict, first.canExplain]).toEqual(["changed", undefined]);
});

const taking = (name) => ({
  tools: [tool("search", { inputSchema: object({ [name]: {} }, { required: [name] }) })],
});

/** Passes each argument that is listed, and refuses a schema as `isInvalid` says. */
const strictApi =
  (isInvalid) =>
  ({ turn, body }) => {
    const { properties, required } = body.tools[0].input_schema;
    const listed = Object.keys(properties);
    if (isInvalid(listed, required)) return failure(400, "invalid_request_error", "Bad schema");
    const input = Object.fromEntries(listed.map((name) => [name, 1]));
    return reply([turn > 0 ? text("Done") : call("search", input)]);
  };

test("a renamed argument is explained on an API that refuses a required argument that isn't listed", async () => {
  const script = strictApi((listed, required) => required.some((name) => !listed.includes(name)));
  const { run } = await twoServers(script, taking("query"), taking("q"));
  const { first } = await run("--explain");
  expect(first.causes.map(({ pointer }) => pointer).sort()).toEqual([
    "/input_schema/properties/q",
    "/input_schema/properties/query",
  ]);
});

test("if the API refuses a mix of the two sides, the verdict stands, and the search says why it ended", async () => {
  const script = strictApi((listed, required) => listed.length !== 1 || required.length !== 1);
  const { run, folder } = await twoServers(script, taking("query"), taking("q"));
  const { code, first } = await run("--explain");
  expect([code, first.verdict, first.explanation.outcome]).toEqual([0, "changed", "unconfirmed"]);
  expect((await reportOf(folder)).stdout).toMatch(/the API refused .*Bad schema/);
});
