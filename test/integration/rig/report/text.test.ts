import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { cli } from "../../../support/cli.js";
import { folderOf, recordMakers } from "../../../support/edited-records.js";
import { fileWith, mock, shellWords, targets } from "../../../support/mock-servers.js";
import { probeSaying, recordsSaying } from "../../../support/strangers.js";

const CONTROLS = ["\u001b", "\u0007", "\u009b", "\u007f", "\u202e", "\u2066", "\r"];
const MARKUP = "|a\\|b\n# c <i>d</i> [e](f) `g` *h* @name #12 &#64;i";
const words = (place) => `=${place}${MARKUP}${CONTROLS.join("")}`;
const controlsIn = (text) => CONTROLS.filter((each) => text.includes(each));

let records;
const printed = {};

beforeAll(async () => {
  records = await recordsSaying(words);
  const probed = await probeSaying(words);
  printed.probe = probed;
  for (const format of ["md", "comment", "csv", "json", "junit", "html"]) {
    const flags = ["--format", format, "--fail-on", "worse,missed-bar"];
    printed[format] = await cli(["report", records, probed.folder, ...flags]);
  }
});

describe("a terminal is sent no control character", () => {
  test.each(["md", "comment", "csv", "json", "junit", "html", "probe"])("by %s", (name) => {
    const { stdout, stderr, code } = printed[name];
    expect(code).toBe(1);
    expect(stdout).toContain("\\u001b");
    expect(controlsIn(stdout + stderr)).toEqual([]);
  });

  test("by spend, from a model's name", async () => {
    const { stdout, stderr } = await cli(["spend", records]);
    expect(stdout).toContain("=model");
    expect(controlsIn(stdout + stderr)).toEqual([]);
  });

  test("by the probe, from a server's name or its last words", async () => {
    const script = fileWith(`console.error(${JSON.stringify(words("last"))})`, "dies.js");
    const dead = { command: shellWords(process.execPath, script) };
    const servers = targets({ "red\u001b\u202e": mock(), dead });
    const { stdout, stderr } = await cli(["probe", "--only", "definitions", ...servers]);
    expect(stderr).toContain("=last");
    expect(stdout).toContain("u202e");
    expect(controlsIn(stdout + stderr)).toEqual([]);
  });
});

test("JSON gives back each name exactly", () => {
  const [, group] = JSON.parse(printed.json.stdout).groups;
  expect(group).toMatchObject({ suite: words("suite"), condition: words("condition") });
  expect(Object.keys(group.metrics)).toEqual([words("metric")]);
});

describe.each(["md", "comment"])("in %s", (format) => {
  test("each row of a table has as many cells as its head", () => {
    const tables = printed[format].stdout.match(/(^\|.*\n)+/gm);
    expect(tables.filter((table) => table.includes("=")).length).toBeGreaterThan(5);
    for (const table of tables) {
      const rows = table.trim().split("\n");
      const widths = rows.map((row) => row.replace(/\\./g, "").split("|").length);
      expect(widths, table).toEqual(rows.map(() => widths[0]));
    }
  });

  test("a stranger's text makes no heading, tag, link, code or emphasis", () => {
    const { stdout } = printed[format];
    for (const place of ["condition", "metric", "table", "description", "result"])
      expect(stdout).toContain(`=${place}`);
    const live = stdout.replace(/\\./g, "");
    expect(live.match(/^# c|<i>|\[e\]\(f\)|`g`|\*h\*|&#64;/gm)).toBeNull();
  });
});

test("a comment mentions no one, and links no issue", () => {
  expect(printed.md.stdout).toMatch(/@name.*#12/);
  expect(printed.comment.stdout.match(/@name|#12/g)).toBeNull();
});

test("a name that opens a line of Markdown starts no heading or list", async () => {
  const servers = targets({ "# big": mock(), "1. one": mock({ tools: [] }) });
  const { stdout } = await cli(["probe", "--only", "definitions", ...servers]);
  expect(stdout).toMatch(/# big has 1 tool/);
  expect(stdout.match(/^(# big|1\. one).*/gm)).toBeNull();
});

describe("in CSV", () => {
  const formulas = (rows) =>
    rows.flat().filter((cell) => /^[=+\-@\t\r]/.test(cell) && Number.isNaN(Number(cell)));

  test("no cell or heading starts a formula, and a negative number stays a number", () => {
    const rows = parse(printed.csv.stdout);
    expect(rows).toHaveLength(3);
    expect(formulas(rows)).toEqual([]);
    expect(rows[2]).toContainEqual(expect.stringMatching(/^'=condition/));
    expect(rows[2]).toContain("-1");
  });

  test("a name with any sign that starts a formula is led by a quote", async () => {
    const { run } = await recordMakers();
    const names = ["=1+1", "+1+1", "-1+1", "@SUM(1)", '=1,"2"'];
    const folder = folderOf(["direct", ...names].map((name) => run(name)));
    const { stdout } = await cli(["report", folder, "--format", "csv"]);
    const conditions = parse(stdout, { columns: true }).map(({ condition }) => condition);
    expect(conditions.toSorted()).toEqual(["direct", ...names.map((n) => `'${n}`)].toSorted());
  });
});
