import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, ROOT, tempFolder } from "../../../support/cli.js";
import { scripted } from "../../../support/edited-records.js";
import { fileWith } from "../../../support/mock-servers.js";
import { recordsIfAny } from "../../../support/priced-api.js";

/** A suite with state, as source text. `changes` are members that replace its own. */
const counter = (changes = "") => `
import { defineSuite, textOf } from "wirerig";
const tool = (handler: (input: any) => unknown) => ({
  name: "add",
  description: "Adds to the total.",
  inputSchema: { type: "object", properties: { by: { type: "number" } }, required: ["by"] },
  handler,
});
const suite = {
  name: "counter",
  system: "Add.",
  createTools({ seed }: { seed: number }) {
    let total = seed;
    return [tool(async ({ by }) => (total += by))];
  },
  *tasks(seed: number) {
    for (let by = 1; ; by++) yield { id: "by-" + by, prompt: String(by), total: seed + 2 * by };
  },
  grade: (task, run) => ({ correct: run.text === String(task.total), answer: run.text }),
  *solver(prompt: string) {
    yield [{ tool: "add", input: { by: Number(prompt) } }];
    const [result] = yield [{ tool: "add", input: { by: Number(prompt) } }];
    return textOf(result.content);
  },
};
export default defineSuite({ ...suite, ${changes} });
`;

const summary = (records) =>
  records.map((run) => `${run.condition} ${run.task} ${run.answer} ${run.correct}`).toSorted();

async function attempt(source, ...flags) {
  const [suite, out] = [fileWith(source, "suite.ts"), tempFolder()];
  const args = ["--suite", suite, "--model", "scripted", "--condition", "direct", "--out", out];
  return { ...(await cli(["experiment", ...args, ...flags])), records: recordsIfAny(out) };
}

test("examples/stock-suite.ts is solved directly and through McpServer", async () => {
  const suite = join(ROOT, "examples/stock-suite.ts");
  const { records } = await scripted({ suite, tasks: 3, condition: "direct,mcp" }, [
    "--reuse-server",
  ]);
  expect(summary(records)).toEqual(
    ["direct", "mcp"].flatMap((path) =>
      ["bolt 120", "nut 75", "washer 0"].map((answer) => `${path} ${answer} true`),
    ),
  );
});

describe("a suite outside the checkout", () => {
  test("runs down each kind of path, with its seed, its imports and its variables", async () => {
    const cwd = join(tempFolder(), "my tools");
    mkdirSync(cwd);
    fileWith('{ "type": "commonjs" }', "package.json", cwd);
    fileWith("export const step: number = Number(process.env.STEP ?? 0);", "step.ts", cwd);
    const changes = `env: ["STEP"], createTools({ seed }) {
      let total = seed;
      return [tool(() => (total += step))];
    }`;
    fileWith(`import { step } from "./step.js";${counter(changes)}`, "suite.ts", cwd);
    const paths = ["direct", "mcp-http", "mcp-raw", "mcp-v2"];
    const flags = { suite: "./suite.ts", seed: 40, condition: paths.join() };
    const { records } = await scripted(flags, [], { cwd, env: { STEP: "1" } });
    expect(summary(records)).toEqual(paths.map((path) => `${path} by-1 42 true`));
  });

  test("has fresh state in each run, even when they overlap", async () => {
    const { records } = await attempt(counter(), "--tasks", "2", "--n", "2", "--concurrency", "4");
    expect(summary(records)).toEqual([
      ...Array(2).fill("direct by-1 3 true"),
      ...Array(2).fill("direct by-2 5 true"),
    ]);
  });

  test("can't reuse servers unless it says that it is stateless", async () => {
    const { code, stderr, records } = await attempt(counter(), "--reuse-server");
    expect([code, records, stderr]).toEqual([2, [], expect.stringContaining("stateless")]);
  });
});

describe("a broken suite", () => {
  const TWICE = 'tasks: () => [{ id: "a", prompt: "1" }, { id: "a", prompt: "2" }]';
  test.each([
    ["a syntax error", "export default {{", /suite\.ts/],
    ["no default export", "export const suite = {};", /export default/],
    ["no grader", counter("grade: undefined"), /grade/],
    ["a tool with no handler", counter("createTools: () => [tool(undefined)]"), /handler/],
    ["two tasks of one id", counter(TWICE), /\ba\b.*(twice|id)|id.*\ba\b/],
  ])("with %s is refused in a few words", async (_, source, message) => {
    const { code, stderr, records } = await attempt(source, "--tasks", "2");
    expect([code, records, stderr]).toEqual([2, [], expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/^\s+at .*dist/m);
  });

  test("whose grader gives a bare boolean is not taken for a wrong answer", async () => {
    const { code, records } = await attempt(counter("grade: () => true"));
    expect([code, records]).toMatchObject([1, [{ stop: "grader_error" }]]);
  });

  test("whose stage can't be closed loses no run", async () => {
    const stage =
      'stage: (task) => ({ env: {}, close() { if (task) throw new Error("Folder is busy"); } })';
    const { code, stderr, records } = await attempt(counter(stage));
    expect([code, records]).toMatchObject([1, [{ stop: "grader_error", toolCalls: 2 }]]);
    expect(stderr).toContain("Folder is busy");
  });
});

test("mcp-slow holds back the first call of a suite that lacks the fleet's tool", async () => {
  const { records } = await attempt(counter(), "--condition", "mcp-slow", "--n", "1");
  const [slow] = records.filter(({ condition }) => condition === "mcp-slow");
  expect(slow.faults).toEqual([{ kind: "delay", fired: true }]);
  expect(slow.trace[0].calls[0].channel).toBe("transport");
});

test("a wrong run says what was found, though its grader names no check", async () => {
  const grade = 'grade: (_, run) => ({ correct: false, answer: run.text, expected: "7" })';
  const { records } = await attempt(counter(grade), "--n", "1");
  expect(records[0].failedChecks).toEqual([{ check: "answer", expected: "7", found: "3" }]);
});
