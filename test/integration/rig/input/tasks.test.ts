import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, cli, ROOT, tempFolder } from "../../../support/cli.js";
import { call, lookUp, reply, text } from "../../../support/messages-server.js";
import { mock, replying, says, shellWords, targets } from "../../../support/mock-servers.js";
import { pricedApi } from "../../../support/priced-api.js";

const BOM = "\uFEFF";
const jsonLines = (tasks) => tasks.map((task) => `${JSON.stringify(task)}\n`).join("");
const echo = ({ prompt }) => reply([text(prompt)]);

/** Runs a tasks file against a mock server. By default the model repeats each prompt. */
async function runFile(name, content, script = echo) {
  const suite = join(tempFolder(), name);
  writeFileSync(suite, content);
  const server = mock(replying({ stock: says("12"), order: says("No.", { isError: true }) }));
  const api = await pricedApi(script);
  const result = await api.experiment({ suite, n: 1 }, "--reuse-server", ...targets({ server }));
  const grades = Object.fromEntries(result.records.map(({ task, correct }) => [task, correct]));
  const why = Object.fromEntries(result.records.map((each) => [each.task, each.failedChecks]));
  return { ...result, grades, why, prompts: result.records.map(({ prompt }) => prompt).toSorted() };
}

describe("a check", () => {
  test("of text forgives form, and matches words and numbers whole", async () => {
    const cases = [
      [true, "There are **1,200** left.", { expected: 1200 }],
      [true, "It is in  NEW\nyork.", { expected: "New York" }],
      [true, "It is 12.", { expected: 12 }],
      [true, "There are 0.", { expected: 0 }],
      [true, "Use C++ (17).", { expected: "C++ (17)" }],
      [true, "That costs $5.", { expected: "$5" }],
      [true, "在庫は12個です", { expected: 12 }],
      [true, "Nuts and bolts", { expected: ["bolts", "nuts"] }],
      [true, "No calls.", { calls: [] }],
      [true, "av3024", { pattern: "^AV3-?024$" }],
      [false, "There are 7.", { expected: 0 }],
      [false, "It is 112.", { expected: 12 }],
      [false, "It is 12.5.", { expected: 12 }],
      [false, "It is 0.12.", { expected: 12 }],
      [false, "It is -12.", { expected: 12 }],
      [false, "It is 12,000.", { expected: 12 }],
      [false, "It is 12.", { expected: -12 }],
      [false, "I don't know.", { expected: "no" }],
      [false, "Un café", { expected: "caf" }],
      [false, "Only nuts", { expected: ["bolts", "nuts"] }],
      [false, "av3", { pattern: "/AV3/" }],
      [false, "12 nuts", { expected: 12, pattern: "bolts" }],
    ];
    const tasks = cases.map(([, prompt, check], i) => ({ id: `${i} ${prompt}`, prompt, ...check }));
    const { grades } = await runFile("tasks.jsonl", jsonLines(tasks));
    expect(grades).toEqual(Object.fromEntries(tasks.map(({ id }, i) => [id, cases[i][0]])));
  });

  test("of calls wants each one made without error, with the arguments named", async () => {
    const checks = {
      named: "stock",
      some: [{ tool: "stock", input: { part: "bolt" } }],
      other: [{ tool: "stock", input: { part: "nut" } }],
      failed: ["stock", "order"],
      none: [],
    };
    const tasks = Object.entries(checks).map(([id, calls]) => ({ id, prompt: id, calls }));
    const calls = [call("order", {}), call("stock", { part: "bolt", site: "A" })];
    const script = ({ turn }) => reply(turn ? [text("Done.")] : calls);
    const { grades, why } = await runFile("tasks.json", JSON.stringify(tasks, null, 2), script);
    expect(grades).toEqual({ named: true, some: true, other: false, failed: false, none: false });
    const made = 'stock {"part":"bolt","site":"A"}';
    expect(why).toEqual({
      other: [{ check: "calls", expected: 'stock {"part":"nut"}', found: made }],
      failed: [{ check: "calls", expected: "order", found: "order {} (failed)" }],
      none: [{ check: "calls", expected: "no calls", found: `order {} (failed), ${made}` }],
    });
  });

  test("that fails is stored, with what was found instead", async () => {
    const long = `There are 12k rows, ${"and so on, ".repeat(9)}as of 2026-12-01.`;
    const tasks = [
      { id: "right", prompt: "It is 12.0", expected: 12 },
      { id: "short", prompt: "Only nuts", expected: ["nuts", "bolts"], pattern: "^nuts" },
      { id: "long", prompt: long, expected: 12 },
    ];
    const { why } = await runFile("tasks.jsonl", jsonLines(tasks));
    expect(why).toEqual({
      short: [
        { check: "text", expected: "bolts", found: "Only nuts" },
        { check: "pattern", expected: "/^nuts/i", found: "Only nuts" },
      ],
      long: [{ check: "text", expected: "12", found: "12k, 2026-12-01" }],
    });
  });

  test("with a pattern that never ends stops the batch, and gives no wrong answer", async () => {
    const yaml = `- prompt: ${"a".repeat(60)}!\n  pattern: ^(a+)+$\n`;
    const { code, stderr, records } = await runFile("tasks.yaml", yaml);
    expect([code, records.map(({ stop }) => stop)]).toEqual([1, ["grader_error"]]);
    expect(stderr).toContain("the pattern /^(a+)+$/i was stopped");
  });
});

describe("a file loads as saved", () => {
  test("by a spreadsheet, with a byte order mark, quoted lines and empty rows", async () => {
    const rows = [
      "id,prompt,expected,pattern",
      'a,"Say ""1,200"",\nplease","1,200",',
      "b,Agent 007,007,",
    ];
    const content = BOM + [...rows, "c,Größe,,^grö", "d,Agent 7,007,", ",,,", ""].join("\r\n");
    const { grades, prompts } = await runFile("tasks.csv", content);
    expect(grades).toEqual({ a: true, b: true, c: true, d: false });
    expect(prompts).toContain('Say "1,200",\nplease');
  });

  test("by a spreadsheet in Europe, with semicolons and capitals", async () => {
    const { grades } = await runFile("Tasks.CSV", "Prompt;Expected\r\nYes, 12;12\r\n");
    expect(grades).toEqual({ "task-1": true });
  });

  test("by Notepad, with a byte order mark, blank lines and a number for an id", async () => {
    const lines = `${BOM}{"id":1,"prompt":"Größe 12","expected":12}\r\n\r\n`;
    const { grades, prompts } = await runFile("tasks.jsonl", lines);
    expect([grades, prompts]).toEqual([{ 1: true }, ["Größe 12"]]);
  });

  test("by hand in YAML, where 1.10 and 007 are text to look for", async () => {
    const yaml = [
      "---\nname: shop\nsystem: Be brief.\ntasks:",
      "  - { id: version, prompt: Version 1.10, expected: 1.10 } # not 1.1",
      "  - { id: older, prompt: Version 1.1, expected: 1.10 }",
      "  - { id: zeros, prompt: Agent 007, expected: 007 }",
      "  - { id: long, prompt: Order 12345678901234567891, expected: 12345678901234567891 }",
      "  - id: block\n    prompt: |\n      Is it so?\n      no\n    expected: no\n    note: any",
    ];
    const { grades, records, sent } = await runFile("tasks.yml", yaml.join("\n"));
    expect(grades).toEqual({ version: true, older: false, zeros: true, long: true, block: true });
    expect([records[0].suite, sent[0].body.system[0].text]).toEqual(["shop", "Be brief."]);
  });
});

describe("a bad file names the line and the field, and spends nothing", () => {
  const GOOD = "- prompt: Hello\n  expected: hi\n";
  test.each([
    ["a misspelt check", "t.yaml", `${GOOD}- prompt: Hi\n  expcted: a\n`, 4, "expcted"],
    ["a bad pattern", "t.yaml", `${GOOD}- prompt: Hi\n  pattern: "(a"\n`, 4, "pattern"],
    ["an empty check", "t.yaml", `${GOOD}- prompt: Hi\n  expected: ""\n`, 4, "expected"],
    ["a comment", "t.yaml", `${GOOD}- prompt: Hi\n  calls: []\n  expected: #1042\n`, 5, "quotes"],
    ["no check", "t.csv", 'prompt,expected\r\n"Two\r\nlines",a\r\nHi,\r\n', 4, "expected"],
    ["a stray comma", "t.csv", "prompt,expected\nHi,1\nHow many,1,200\n", 3, ""],
    ["a repeated id", "t.csv", "id,prompt,expected\na,Hi,1\n\na,Ho,2\n", 4, "id"],
    ["no prompt", "t.jsonl", '{"prompt":"a","expected":"b"}\n\n{"expected":"b"}\n', 3, "prompt"],
    ["Latin-1", "t.csv", Buffer.from("prompt,expected\nGröße,1\n", "latin1"), 2, "UTF-8"],
    ["broken JSON", "t.jsonl", '{"prompt":"a","expected":"b"}\n{"prompt":\n', 2, "column"],
  ])("for %s", async (_, name, content, line, field) => {
    const { code, stderr, sent } = await runFile(name, content);
    expect([code, sent]).toEqual([2, []]);
    expect(stderr).toMatch(new RegExp(`(line |:)${line}\\b.*${field}`));
  });
});

test("examples/tasks.yaml grades a model on the fleet's server", async () => {
  const riskiest = call("top_devices", { field: "risk_score", model: "Aeris V3", limit: 1 });
  const api = await pricedApi(({ turn, prompt, body }) => {
    if (turn === 0) return reply([prompt.includes("downtime") ? lookUp("AV3-007") : riskiest]);
    return reply(body.messages.at(-1).content[0].content.map((block) => text(block.text)));
  });
  const fleet = { command: shellWords(process.execPath, CLI, "server") };
  const flags = { suite: join(ROOT, "examples/tasks.yaml"), n: 1 };
  const { records } = await api.experiment(flags, "--reuse-server", ...targets({ fleet }));
  expect(records.map(({ task, correct }) => `${task} ${correct}`).toSorted()).toEqual([
    "downtime true",
    "riskiest true",
  ]);
});

test("with no key, a tasks file is not told to try scripted, which can't run it", async () => {
  const args = ["--suite", join(ROOT, "examples/tasks.yaml"), "--server", "node server.js"];
  const { code, stderr } = await cli(["experiment", ...args]);
  expect(code).toBe(2);
  expect(stderr).toContain("--base-url");
  expect(stderr).not.toContain("scripted");
});
