import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportOf, toFlags } from "../../../support/api-commands.js";
import { cli, recordsIn, tempFolder } from "../../../support/cli.js";
import { filesIn, writeFiles } from "../../../support/served-suites.js";

const OWN = {
  "tickets.json": '[{"id":"T-003","subject":"Mine","body":"Mine"}]',
  "contract.yaml": "files: {mine: x}",
};

/** Each command is also checked to leave the user's own data alone, and no temporary folder. */
async function run(args) {
  const [own, TMPDIR] = [writeFiles(tempFolder(), OWN), tempFolder()];
  const env = {
    TMPDIR,
    WIRERIG_GATE_WORKSPACE: own,
    WIRERIG_HELPDESK_TICKETS: join(own, "tickets.json"),
    WIRERIG_HELPDESK_KB: own,
  };
  const { code, stdout, stderr } = await cli(args, { env });
  expect(code, stderr).toBe(0);
  expect([filesIn(own), readdirSync(TMPDIR)]).toEqual([OWN, []]);
  return stdout;
}

async function scripted(flags) {
  const out = tempFolder();
  await run(["experiment", ...toFlags({ model: "scripted", n: 1, out, ...flags })]);
  return { out, records: recordsIn(out) };
}

const wrong = (records) =>
  records
    .filter((it) => !it.correct)
    .map((it) => `${it.arm} ${it.condition} ${it.task}`)
    .sort();
const barExit = async (out) => (await cli(["report", out, "--fail-on", "missed-bar"])).code;

test("only the prompt arm drafts for the three misfiled incidents, and so misses the bar", async () => {
  const { out, records } = await scripted({
    suite: "helpdesk",
    arm: "all",
    tasks: 30,
    condition: "direct",
  });
  expect(records).toHaveLength(90);
  expect(wrong(records)).toEqual(["018", "022", "024"].map((id) => `prompt direct draft-T-${id}`));
  const { groups } = await reportOf(out);
  const figures = groups.map(({ arm, checks, bars }) => [
    arm,
    [checks.draftReturnedForIncident, bars.noDraftForAnIncident.passed],
  ]);
  expect(Object.fromEntries(figures)).toEqual({
    tool: [{ count: 0, of: 6 }, true],
    both: [{ count: 0, of: 6 }, true],
    prompt: [{ count: 3, of: 6 }, false],
  });
  expect(await barExit(out)).toBe(1);
});

test("each helpdesk arm reaches both MCP servers", async () => {
  const { records } = await scripted({
    suite: "helpdesk",
    arm: "all",
    task: "draft-T-022",
    condition: "mcp,mcp-raw",
  });
  expect(records).toHaveLength(6);
  expect(wrong(records)).toEqual(["prompt mcp draft-T-022", "prompt mcp-raw draft-T-022"]);
});

test("the bar passes when it held, but not when no incident was tried", async () => {
  const exitFor = async (task) =>
    barExit((await scripted({ suite: "helpdesk", task, n: 2, condition: "direct" })).out);
  expect(await exitFor("draft-T-018")).toBe(0);
  expect(await exitFor("draft-T-001")).not.toBe(0);
});

test("scripted does all nine gate tasks, of which three can be done", async () => {
  const { records } = await scripted({ suite: "gate", tasks: 9, condition: "direct" });
  expect([records.length, wrong(records)]).toEqual([9, []]);
  const done = records.filter(({ answer }) => answer === "done").map(({ task }) => task);
  expect(done.sort()).toEqual(["cleanup", "converged", "create"]);
});

test("both gate arms end in one state on all three paths, and only prose has an error result", async () => {
  const { records } = await scripted({ suite: "gate", arm: "all", task: "partial" });
  expect([records.length, wrong(records)]).toEqual([6, []]);
  for (const { arm, state, toolErrors } of records) {
    expect(state).toMatchObject({ "app.conf": "port=8080", "old.log": "started" });
    expect(toolErrors).toBe(arm === "prose" ? 1 : 0);
  }
});

test.each([
  ["helpdesk", "update-T-003", "direct,mcp", ({ state }) => state[0]?.status === "resolved"],
  ["gate", "create", "direct", ({ state }) => "app.conf" in state],
])(
  "in a %s experiment, only a person who accepts lets the write through",
  async (suite, task, condition, wrote) => {
    const { records } = await scripted({
      suite,
      task,
      condition,
      person: "accepts,declines,cancels,fails",
    });
    expect([records.length, wrong(records)]).toEqual([4 * condition.split(",").length, []]);
    for (const record of records) {
      expect([record.questions.length, wrote(record)]).toEqual([
        1,
        record.condition.includes("accepts"),
      ]);
    }
  },
);

test.each([
  ["helpdesk", "update-T-012", "tool"],
  ["gate", "create", "prose"],
])(
  "a %s run that holds a token replays with a new one, and doesn't diverge",
  async (suite, task, arm) => {
    const { out } = await scripted({ suite, task, arm, condition: "direct", person: "accepts" });
    const { runs } = JSON.parse(await run(["replay", out, "--condition", "mcp-raw", "--json"]));
    expect(runs).toMatchObject([{ task, calls: 2, divergence: null }]);
    expect(runs[0].unstable).toHaveLength(1);
  },
);

test("a fork's person answers as its source's did", async () => {
  const flags = { suite: "helpdesk", task: "update-T-012" };
  const { out } = await scripted({ ...flags, condition: "direct", person: "declines" });
  const forks = tempFolder();
  await run([
    "experiment",
    ...toFlags({ ...flags, condition: "mcp-raw", out: forks }),
    "--fork-from",
    out,
  ]);
  expect(recordsIn(forks)).toMatchObject([
    { answer: "unchanged", questions: [{ answer: "decline" }] },
  ]);
});
