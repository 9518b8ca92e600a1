import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, tempFolder } from "../../../support/cli.js";
import { driftOf, follows, NEW, OLD, samplesIn, twoServers } from "../../../support/drift.js";
import { call, failure, reply } from "../../../support/messages-server.js";
import { mock, targets, tool } from "../../../support/mock-servers.js";

const isNew = ({ tools }) => JSON.stringify(tools).includes("Prefer");

test("a changed description is found, shown, and reported again with no key and no server", async () => {
  const { run, requests, servers, folder, args } = await twoServers();
  const { code, first, result } = await run("--fail-on", "changed");
  expect(code).toBe(1);
  expect(first).toMatchObject({ condition: "new", baseline: "old", verdict: "changed" });
  expect([first.distance, first.requests, requests.length]).toEqual([0.5, 40, 40]);
  expect(result.costUsd).toBeCloseTo(0.4);
  expect(first.steps.find(({ turn }) => turn === 1)).toMatchObject({
    before: [{ action: "search", count: 5 }],
    after: [{ action: "list_all", count: 5 }],
  });
  // The sides take turns, each prompt is marked for the cache, and no proposed call is run.
  for (let at = 0; at < 40; at += 2)
    expect(isNew(requests[at].body)).not.toBe(isNew(requests[at + 1].body));
  expect(requests.every(({ body }) => JSON.stringify(body).includes("cache_control"))).toBe(true);
  expect(servers.new.calls().map(([name]) => name)).toEqual(["search", "search"]);

  expect((await driftOf(folder, [...args, "--resume"], {})).first).toEqual(first);
  const starts = servers.new.starts().length;
  expect(await driftOf(folder, [], {})).toMatchObject({
    first,
    stderr: expect.stringContaining("nothing was asked now"),
  });
  const report = (format) => cli(["report", folder, "--format", format]);
  expect(JSON.parse((await report("json")).stdout).drift[0].comparisons).toEqual([first]);
  for (const { stdout } of [await report("md"), await cli(["drift", folder])]) {
    expect(stdout).toContain("old: search 5 of 5. new: list_all 5 of 5.");
    expect(stdout).toMatch(/Changed is not worse.*: t[01], t[01]\./);
  }
  expect((await report("html")).stdout).toMatch(/Changed is not worse.*: t[01], t[01]\./);
  expect([requests.length, servers.new.starts().length]).toEqual([40, starts]);
});

test("steps with the same bytes cost nothing and need no key, unless they are asked for", async () => {
  const { run, requests, folder, servers } = await twoServers(follows, OLD);
  const { first } = await driftOf(folder, [...targets(servers), "--allow-calls"], {});
  expect(first).toMatchObject({ verdict: "unchanged", distance: 0, requests: 0 });
  const forced = await run("--condition", "old", "--sample-all", "--samples", "2");
  expect(forced.first).toMatchObject({ condition: "old", baseline: "old", requests: 16 });
  expect(requests).toHaveLength(16);
});

test("under a fault, only the steps after it are asked for, with the result that it gives", async () => {
  const { run, requests } = await twoServers();
  const { first } = await run(
    "--condition",
    "old",
    "--fault",
    "error-result",
    "--fault-at",
    "1",
    "--samples",
    "2",
  );
  expect(first.steps.map(({ turn, same }) => [turn, same]).sort()).toEqual([
    [1, true],
    [1, true],
    [2, false],
    [2, false],
  ]);
  const failed = requests.filter(({ body }) => body.messages[2].content[0].is_error);
  expect([failed.length, requests.length]).toEqual([4, 8]);
});

test("--explain names the one change that did it, within the budget across a resume", async () => {
  const [search, listAll] = NEW.tools;
  const now = { tools: [{ ...search, description: "Finds items." }, listAll, tool("extra")] };
  const { run, requests, folder } = await twoServers(follows, now);
  const said = async (...more) => (await cli(["report", folder, ...more])).stdout;
  expect((await run()).first.canExplain).toBe(true);
  expect(await said()).toContain("add --explain --resume");
  const stopped = await run("--explain", "--resume", "--budget", "0.605");
  expect([stopped.first.causes, requests.length]).toEqual([undefined, 60]);
  expect(stopped.first.unfinishedSearch).toEqual({ requests: 20 });
  expect(await said()).toContain("cause on new is not finished, after 20 requests");
  expect((await cli(["drift", folder, "--format", "text"])).stdout).toMatch(
    /search for its cause took 60 requests.*Next: run the same command with --explain/s,
  );
  const { first } = await run("--explain", "--resume");
  expect([first.unfinishedSearch, first.canExplain]).toEqual([undefined, undefined]);
  expect(first.causes).toMatchObject([{ tool: "list_all", pointer: "/description" }]);
  expect(requests.length).toBe(first.requests + first.explanation.requests);
  expect(await said("--format", "text")).toMatch(/other tools\.\s+Main\s+cause:\s+list_all/);
  expect(await said()).toMatch(
    /Main cause: list_all \/description\. On fresh samples of 2 of the 4 steps, .* from 1\.00 to 0\.00, .* about 100% of the drift there\. Up to 0\.1\d may be left/,
  );
});

test("the budget holds across commands, spend counts it, and a dry run gives what is left", async () => {
  const { run, requests, servers } = await twoServers();
  const out = ["--out", join(tempFolder(), "samples")];
  expect((await run(...out, "--dry-run")).result.estimate).toMatchObject({ requests: 40 });
  expect([requests.length, existsSync(out[1])]).toEqual([0, false]);
  const { first, stderr } = await run(...out, "--budget", "0.155", "--concurrency", "3");
  expect(stderr).toContain("pass --resume with a larger --budget");
  expect([first.verdict === "unchanged", first.unfinished]).toEqual([false, 4]);
  await run(...out, "--budget", "0.155", "--resume");
  expect(requests).toHaveLength(15);
  expect((await cli(["spend", out[1]])).stdout).toContain(
    "Total: $0.15. $0.15 of what was billed went on drift.",
  );
  expect((await run(...out, "--resume", "--dry-run")).result.estimate.requests).toBe(25);

  expect((await run(...out, "--resume", "--samples", "3")).stderr).toContain(
    "no samples of this plan",
  );
  servers.new.become({ tools: [tool("search"), tool("list_all", { description: "Other." })] });
  expect((await run(...out, "--resume")).stderr).toContain("new no longer gives what it gave");
  servers.new.become(NEW);
  // As a merge and then a kill leave it.
  const file = join(out[1], "drift.ndjson");
  writeFileSync(file, `${readFileSync(file, "utf8").repeat(2)}{"type":"sam`);
  expect((await run(...out, "--resume")).first).toMatchObject({
    verdict: "changed",
    unfinished: 0,
  });
  expect([requests.length, (await cli(["report", out[1]])).code]).toEqual([40, 0]);
});

test("a failed request is asked again or its step is left out, and is never an action", async () => {
  const refused = failure(400, "invalid_request_error", "Not now");
  const { run } = await twoServers(({ turn, body, count }) => {
    const isLost = isNew(body) && turn === 1 && body.messages[0].content[0].text === "0";
    return isLost || count % 5 === 0 ? refused : reply([call("search", {})]);
  });
  const { first } = await run();
  expect(first).toMatchObject({ verdict: "inconclusive", distance: 0, dropped: 1 });
  expect(first.failedRequests).toBeGreaterThan(3);
  for (const { dropped, before, after } of first.steps) {
    const actions = dropped ? [] : [{ action: "search()", count: 5 }];
    expect([before, after]).toEqual([actions, actions]);
  }
});

test("if a side's requests all fail, the command fails, and can be resumed", async () => {
  let isDown = true;
  const { run, requests } = await twoServers((at) =>
    isDown && isNew(at.body) ? failure(400, "invalid_request_error", "Bad schema") : follows(at),
  );
  const { code, stderr } = await run();
  expect([code, stderr]).toEqual([1, expect.stringMatching(/in a row failed for new.*Bad schema/)]);
  expect(requests.length).toBeLessThan(12);
  isDown = false;
  expect((await run("--resume")).first).toMatchObject({ verdict: "changed", dropped: 0 });
});

test("replies that are cut off on both sides are no call, no answer, and no sign of agreement", async () => {
  const cut = () => reply([call("search", {})], { stop_reason: "max_tokens" });
  const { first } = await (await twoServers(cut)).run("--samples", "20");
  expect(first).toMatchObject({
    verdict: "inconclusive",
    high: 1,
    cutOff: { before: 80, after: 80 },
  });
  expect(first.steps[0].before).toEqual([{ action: "is cut off", count: 20 }]);
});

test("several conditions share the baseline's samples, and one with other tools is named", async () => {
  const { servers, folder, flags, requests } = await twoServers();
  const renamed = mock({ tools: [tool("find"), tool("list_all")] });
  const all = targets({ ...servers, twin: mock(NEW), renamed });
  const { result } = await driftOf(folder, [...all, "--allow-calls", ...flags]);
  expect(result.comparisons.map(({ verdict }) => verdict)).toEqual(["changed", "changed"]);
  expect(result.skipped[0].reason).toContain("renamed has find in place of search");
  expect([requests.length, renamed.calls(), samplesIn(folder).length]).toEqual([60, [], 60]);
});

test("what can't give a verdict is refused before any request", async () => {
  const { run, requests, folder, servers } = await twoServers();
  const refusals = [
    [["--samples", "1"], "One sample a side"],
    [["--model", "scripted"], "can't drift"],
    [["--condition", "old", "--via", "code"], "have different tools"],
    [["--model", "unpriced", "--budget", "1"], "needs the price"],
    [["--baseline", "new"], "No run is of new"],
  ];
  for (const [flags, message] of refusals) {
    const { code, stderr } = await run(...flags);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect((await driftOf(folder, targets(servers))).stderr).toContain("--allow-calls");
  const file = join(folder, "records.jsonl");
  writeFileSync(
    file,
    readFileSync(file, "utf8").replaceAll('"stop":"end_turn"', '"stop":"api_error"'),
  );
  expect((await run()).stderr).toContain("No usable step");
  expect([requests, existsSync(join(folder, "drift.ndjson"))]).toEqual([[], false]);
});
