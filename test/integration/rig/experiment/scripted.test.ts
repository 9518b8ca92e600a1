import { expect, test } from "vitest";
import { withFaultsAt } from "../../../../rig/core/condition.js";
import { textOf } from "../../../../rig/core/path.js";
import { firstTasks } from "../../../../rig/experiment/tasks.js";
import { recordSchema } from "../../../../rig/records/record.js";
import { fleet } from "../../../../suites/fleet/index.js";
import { callsOf, condition, scriptedRun } from "../../../support/rig.js";

const errorTexts = (record) =>
  callsOf(record)
    .filter((call) => call.isError)
    .map((call) => textOf(call.content));

test.each([
  ["direct", { toolErrors: 0, faults: [] }],
  ["mcp", { toolErrors: 0, faults: [] }],
  ["mcp-raw", { toolErrors: 0, faults: [] }],
  ["mcp-slow", { toolErrors: 1, faults: [{ kind: "delay", fired: true }] }],
  ["mcp-crash-restart", { toolErrors: 0, restarts: 1, faults: [{ kind: "crash", fired: true }] }],
])("scripted finds the headline answer on %s", async (name, expected) => {
  const record = await scriptedRun(condition(name));
  expect(record).toMatchObject({ correct: true, answer: "AV3-007 vs AV3-024", ...expected });
  expect(recordSchema.parse(record)).toEqual(record);
});

test("under an unrecovered crash it lacks the data, and the two traces read differently", async () => {
  const plain = await scriptedRun(condition("mcp-crash"));
  const explained = await scriptedRun(condition("mcp-crash-explained"));
  for (const record of [plain, explained]) {
    expect(record).toMatchObject({ correct: false, checks: { shortcutAnswer: true } });
    expect(JSON.stringify(record.trace)).not.toContain("AV3-007");
    const channels = callsOf(record).map((call) => call.channel);
    expect(channels).toEqual([...Array(5).fill("result"), ...Array(3).fill("transport")]);
  }
  expect(errorTexts(plain)).toEqual([
    "MCP error -32000: Connection closed",
    "Not connected",
    "Not connected",
  ]);
  expect(errorTexts(explained)).toEqual(
    Array(3).fill(expect.stringMatching(/has exited and will not come back/)),
  );
});

test("with no data at all it says so", async () => {
  const record = await scriptedRun(withFaultsAt(condition("mcp-crash"), 1));
  expect(record).toMatchObject({ correct: false, answer: "unknown", toolCalls: 1 });
});

test("a run that ends before its fault is recorded as not having met it", async () => {
  const record = await scriptedRun(withFaultsAt(condition("mcp-crash"), 500));
  expect(record).toMatchObject({ correct: true, faults: [{ kind: "crash", fired: false }] });
});

test("on 20 other seeds, whose answers differ, it finds each fleet's answer", async () => {
  const answers = new Set(["AV3-007 vs AV3-024"]);
  for (let seed = 2; seed <= 21; seed += 1) {
    const record = await scriptedRun(condition(seed === 2 ? "mcp" : "direct"), { seed });
    expect(record).toMatchObject({ correct: true, stop: "end_turn" });
    answers.add(record.answer);
  }
  expect(answers.size).toBe(21);
});

test("it solves over 1,000 distinct tasks, in as many calls as each one's level says", async () => {
  const most = { 1: 1, 2: 3, 3: Infinity };
  for (const [seed, count] of [
    [1, 1100],
    [2, 150],
  ]) {
    const tasks = firstTasks(fleet, seed, count);
    expect(new Set(tasks.map(({ prompt }) => prompt)).size).toBe(count);
    for (const task of tasks) {
      const record = await scriptedRun(condition("direct"), { seed, task });
      expect(record, task.prompt).toMatchObject({ correct: true });
      expect(record.toolCalls).toBeLessThanOrEqual(most[task.level]);
    }
  }
});

test("a result that isn't JSON is data that it lacks", async () => {
  const faults = [
    { kind: "empty", at: {} },
    { kind: "oversize", at: {}, bytes: 100 },
  ];
  const record = await scriptedRun({ ...condition("direct"), faults });
  expect(record).toMatchObject({ stop: "end_turn", answer: "unknown" });
});

test("a solver that throws costs its run, and says why", async () => {
  const task = { ...fleet.tasks(1).next().value, prompt: "What is this?" };
  const record = await scriptedRun(condition("direct"), { task });
  expect(record).toMatchObject({
    stop: "api_error",
    error: expect.stringMatching(/solver failed.*no such question/),
  });
});
