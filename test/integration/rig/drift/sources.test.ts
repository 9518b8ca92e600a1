// Each kind of recorded run can give the steps.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, ROOT, recordsIn, tempFolder } from "../../../support/cli.js";
import { dialectServer, replyWith, use, text as words } from "../../../support/dialects.js";
import { driftOf, follows, modelApi, NEW, OLD, recorded } from "../../../support/drift.js";
import { report } from "../../../support/library.js";
import { call, failure, reply, text } from "../../../support/messages-server.js";
import { mockAgent, sdkAgent, tasksFile } from "../../../support/mock-agents.js";
import { fileWith, mock, replying, says, targets, tool } from "../../../support/mock-servers.js";
import { textIn } from "../../../support/shop.js";

const FEW = ["--samples", "2"];

test("ungraded runs give steps, their setup is made first, and the library reads them if asked", async () => {
  const withSetup = ({ tools }) => mock({ tools: [...tools, tool("fill")] });
  const servers = { old: withSetup(OLD), new: withSetup(NEW) };
  const suite = fileWith(["a", "b"].map((prompt) => ({ prompt, setup: [{ tool: "fill" }] })));
  const folder = await recorded(
    targets({ old: servers.old }),
    follows,
    1,
    "--suite",
    suite,
    "--ungraded",
  );
  const { flags, requests } = await modelApi(follows);
  const { first } = await driftOf(folder, [...targets(servers), "--allow-calls", ...flags]);
  expect(first).toMatchObject({ verdict: "changed", distance: 0.5 });
  expect(servers.new.calls().map(([name]) => name)).toEqual(["fill", "search", "fill", "search"]);
  expect(JSON.stringify(requests.map(({ body }) => body.messages))).not.toContain("fill");
  expect((await report({ from: folder })).groups).toMatchObject([{ correct: null }]);
});

test("servers that are together are held against their own runs", async () => {
  const servers = { a: mock({ tools: [tool("search")] }), b: mock({ tools: [tool("list_all")] }) };
  const sides = ["--together", ...targets(servers)];
  const folder = await recorded(sides);
  servers.b.become({ tools: [NEW.tools[1]] });
  const { flags } = await modelApi(follows);
  const { first } = await driftOf(folder, [...sides, "--allow-calls", ...flags, "--explain"]);
  expect(first).toMatchObject({
    verdict: "changed",
    causes: [{ tool: "list_all", pointer: "/description" }],
  });
  expect(servers.b.calls()).toEqual([]);
});

test("records of the first format give steps", async () => {
  const folder = tempFolder();
  cpSync(join(ROOT, "test/fixtures/format-1/built-in"), folder, { recursive: true });
  const { flags, requests } = await modelApi(() => reply([text("Done")]));
  const sides = ["--baseline", "direct", "--condition", "mcp", "--steps", "2"];
  const { first } = await driftOf(folder, [...sides, ...flags, ...FEW, "--model", "priced"]);
  expect([first.distance, first.dropped, requests.length]).toEqual([0, 0, 8]);
});

test("forks give steps, and the turn that they share with their source costs nothing", async () => {
  const folder = tempFolder();
  const scripted = ["experiment", "--model", "scripted", "--condition", "direct", "--out", folder];
  await cli([...scripted, "--task", "lookup-1", "--n", "1"]);
  await cli([...scripted, "--fork-from", folder, "--fault", "rate-limit:call=1"]);
  const { condition } = recordsIn(folder).find(({ fork }) => fork);
  const { flags, requests } = await modelApi(() => reply([text("Done")]));
  const sides = ["--baseline", condition, "--condition", "direct", "--model", "priced"];
  const { first } = await driftOf(folder, [...sides, ...flags, ...FEW]);
  const asked = first.steps.filter(({ same }) => !same);
  expect(first.steps.filter(({ same }) => same).map(({ turn }) => turn)).toEqual([1]);
  expect([asked.length > 0, requests.length]).toEqual([true, 4 * asked.length]);
  const failed = requests.filter(({ body }) => body.messages[2].content[0].is_error);
  expect(failed).toHaveLength(requests.length / 2);
});

test("a secret in a prompt, a result, a definition or an error is stored nowhere", async () => {
  const API_TOKEN = "tok-7c31d84f9a-hunter2";
  const serving = (description) => {
    const { command } = mock({
      ...replying({ search: says(`Key ${API_TOKEN}`) }),
      tools: [tool("search"), tool("list_all", { description })],
    });
    return { command: `API_TOKEN=${API_TOKEN} ${command}` };
  };
  const servers = { old: serving("Lists."), new: serving(`Prefer this, with ${API_TOKEN}.`) };
  const suite = fileWith(
    ["a", "b"].map((id) => ({ id, prompt: `${id}: ${API_TOKEN}`, expected: "Done" })),
  );
  const folder = await recorded(targets({ old: servers.old }), follows, 1, "--suite", suite);
  const { flags, requests } = await modelApi((at) =>
    at.count === 1 ? failure(400, "invalid_request_error", `Not ${API_TOKEN}`) : follows(at),
  );
  const args = [...targets(servers), "--allow-calls", ...flags, "--explain"];
  const { first, stdout, stderr } = await driftOf(folder, args);
  expect([first.failedRequests, first.causes[0].after]).toEqual([
    1,
    "Prefer this, with [API_TOKEN].",
  ]);
  expect(JSON.stringify(requests.map(({ body }) => body))).not.toContain("[API_TOKEN]");
  expect(stdout + stderr + textIn(folder)).not.toContain(API_TOKEN);
});

test.each([
  ["chat", 0, true],
  ["responses", 1, false],
  ["gemini", 0, true],
])("an agent on the SDK for %s is asked again", async (dialect, dropped, stream) => {
  const { url, seen } = await dialectServer(dialect, ({ messages }, count) =>
    replyWith([messages.length === 1 ? use(`c${count}`, "find", { q: "é" }) : words("Found it.")]),
  );
  const [out, flags] = [tempFolder(), ["--agent", sdkAgent(dialect, stream), "--base-url", url]];
  await cli(["experiment", ...flags, "--suite", tasksFile(), "--n", "1", "--out", out]);
  const { first } = await driftOf(out, [...flags, "--sample-all", ...FEW], {});
  expect(first).toMatchObject({ model: "any", distance: 0, dropped, failedRequests: 0 });
  expect(first.steps.find(({ turn }) => turn === 1).after).toEqual([
    { action: 'find(q: "é")', count: 2 },
  ]);
  const sent = seen.map(({ sent }) => JSON.stringify(sent));
  expect([sent.length, new Set(sent).size]).toEqual([10 - 4 * dropped, 2]);
});

const calling = ({ turn }) => reply([turn > 0 ? text("Done") : call("find", {})]);

test("an agent's request is not passed on if the API would run its tools", async () => {
  const offering = (type) => [{ type, name: "theirs", input_schema: { type: "object" } }];
  const agent = mockAgent({ providerTools: offering("bash_20250124") });
  const sides = ["--agent", agent.command];
  const { flags, requests } = await modelApi(calling);
  const args = [...sides, ...flags, "--sample-all", ...FEW];
  expect((await driftOf(await recorded(sides, calling, 1), args)).first.requests).toBe(8);
  agent.become({ providerTools: offering("mcp_toolset") });
  const { code, stderr } = await driftOf(await recorded(sides, calling, 1), args);
  expect([code, requests.length]).toEqual([2, 8]);
  expect(stderr).toContain("tools that the API runs by itself (mcp_toolset)");
});

test("an agent's result that is all unstable is said not to be compared", async () => {
  const sides = ["--agent", mockAgent({ tools: { find: { says: "$RANDOM" } } }).command];
  const { result } = await driftOf(await recorded(sides, calling, 1), sides);
  expect(result.notes).toEqual([expect.stringContaining("All that find gives changes by itself")]);
});
