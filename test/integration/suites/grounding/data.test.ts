import { join } from "node:path";
import { expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { ROOT } from "../../../support/cli.js";
import { GAP, labelled, NONE, RISING, RIVAL } from "../../../support/grounding.js";
import { fileWith } from "../../../support/mock-servers.js";
import { pricedApi } from "../../../support/priced-api.js";

async function run(data, flags = {}) {
  const api = await pricedApi(() => labelled(NONE));
  return api.experiment({ suite: "grounding", data, condition: "direct", n: 1, ...flags });
}
const postsOf = ({ records }) =>
  records.map(({ task, prompt, expected }) => [task, prompt.slice(6), expected]).toSorted();

test("every post of examples/posts.csv is run, and none of the suite's own", async () => {
  const { records } = await run(join(ROOT, "examples/posts.csv"));
  expect(
    records.map(({ task, expected, correct }) => [task, expected, correct]).toSorted(),
  ).toEqual([
    ["a", RISING, false],
    ["b", RIVAL, false],
    ["c", GAP, false],
    ["d", NONE, true],
  ]);
});

test("a spreadsheet's CSV loads with its BOM, CRLF, quotes, other columns and empty rows", async () => {
  const lines = [
    "\uFEFFlabel,author,text,id",
    `${GAP},Zoë,"Add ""offline"" maps, please.\nThanks",007`,
    "",
    `${NONE},,東京 🙂,8`,
    ",,,",
  ];
  const result = await run(fileWith(`${lines.join("\r\n")}\r\n`, "My Posts.CSV"));
  expect(postsOf(result), result.stderr).toEqual([
    ["007", 'Add "offline" maps, please.\nThanks', GAP],
    ["8", "東京 🙂", NONE],
  ]);
});

test("JSON Lines loads with a BOM, blank lines, numbers for ids, and no id or a null one", async () => {
  const lines = [
    `\uFEFF{"id": 17, "text": "One", "label": "${NONE}", "meta": {"likes": 3}}`,
    "",
    `{"text": "Two", "label": "${GAP}"}`,
    `{"id": null, "text": "Three", "label": "${RIVAL}"}`,
  ];
  const result = await run(fileWith(lines.join("\r\n"), "posts.jsonl"));
  expect(postsOf(result), result.stderr).toEqual([
    ["17", "One", NONE],
    [expect.stringContaining("2"), "Two", GAP],
    [expect.stringContaining("3"), "Three", RIVAL],
  ]);
});

const row = (id) => `{"id": "${id}", "text": "Hello", "label": "${NONE}"}\n`;

test.each([
  [
    "a bad label",
    "csv",
    `text,label\n"Two\nlines",${NONE}\n\nHi,rising\n`,
    /(line |:)5\b.*label.*rising/s,
  ],
  [
    "a bad label after CRLF in a cell",
    "csv",
    `text,label\r\n"Two\r\nlines",${NONE}\r\nHi,rising\r\n`,
    /(line |:)4\b.*label/s,
  ],
  ["a missing column", "csv", `post,label\nHi,${NONE}\n`, /(line |:)[12]\b.*text/s],
  ["an unquoted comma", "csv", `label,text\n${NONE},Hi, all\n`, /(line |:)2\b/],
  ["a repeated id", "jsonl", `${row("x7")}\n${row("b")}${row("x7")}`, /(line |:)4\b.*x7/s],
  ["a missing label", "jsonl", `${row("a")}{"text": "Hi"}\n`, /(line |:)2\b.*label/s],
  ["no posts", "csv", "text,label\n", /no /],
])("%s is named before any request", async (_, type, content, message) => {
  const { code, stderr, sent, records } = await run(fileWith(content, `posts.${type}`));
  expect([code, sent, records, stderr]).toEqual([2, [], [], expect.stringMatching(message)]);
  expect(stderr).toContain(`posts.${type}`);
});

test("a suite that takes no data says so, and doesn't run its own tasks instead", async () => {
  const { code, stderr, sent } = await run(join(ROOT, "examples/posts.csv"), { suite: "fleet" });
  expect([code, sent, stderr]).toEqual([2, [], expect.stringContaining("--data")]);
});

test("--resume doesn't take a run for done once its post's label has been corrected", async () => {
  const api = await pricedApi(() => labelled(NONE));
  const data = fileWith(`id,text,label\na,Hi,${GAP}\n`, "posts.csv");
  const flags = { suite: "grounding", data, condition: "direct", n: 1 };
  const { out } = await api.experiment(flags);
  fileWith(`id,text,label\na,Hi,${NONE}\n`, "posts.csv", join(data, ".."));
  const { code, sent } = await api.experiment({ ...flags, out }, "--resume");
  expect(code === 2 || sent.length === 1).toBe(true);
});

test("a label corrected between two experiments is not reported as a difference between arms", async () => {
  const post = (label) => fileWith(`id,text,label\na,Hi,${label}\n`, "posts.csv");
  const api = await pricedApi(() => labelled(NONE));
  const flags = { suite: "grounding", condition: "direct", n: 1 };
  const { out } = await api.experiment({ ...flags, data: post(GAP), arm: "system" });
  await api.experiment({ ...flags, data: post(NONE), arm: "none", out });
  const { comparisons, warnings } = await reportOf(out);
  expect({ difference: comparisons[0].difference, warnings }).not.toEqual({
    difference: 1,
    warnings: [],
  });
});
