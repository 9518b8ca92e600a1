import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { cli, tempFolder } from "../../../support/cli.js";
import { folderOf, recordMakers } from "../../../support/edited-records.js";
import { mock, probe, shellWords, targets, tool } from "../../../support/mock-servers.js";

let folder;
let baseline;
let makers;

beforeAll(async () => {
  makers = await recordMakers();
  const { repeats } = makers;
  folder = folderOf([
    repeats("direct", 40, 40, { bars: { safe: true } }),
    repeats("longer", 40, 40, { turns: 4 }),
    repeats("broken", 10, 40, { bars: { safe: false } }),
    repeats("few", 5, 5),
    repeats("unfired", 40, 40, { faults: [{ kind: "crash", fired: false }] }),
  ]);
  const { cwd } = await probe(targets({ stock: mock({ tools: [tool("ping"), tool("find")] }) }));
  baseline = join(cwd, "runs");
});

/** The names of the test cases by status. It also holds the file's totals to them. */
function casesIn(xml) {
  const cases = { passed: [], failure: [], skipped: [] };
  for (const each of xml.split("<testcase ").slice(1))
    cases[each.match(/<(failure|skipped)/)?.[1] ?? "passed"].push(each.match(/ name="(.*?)"/)[1]);
  const total = (name) => Number(xml.match(new RegExp(`<testsuites .*?${name}="(\\d+)"`))[1]);
  const skipped = [...xml.matchAll(/<testsuite .*?skipped="(\d+)"/g)].map(([, n]) => Number(n));
  expect([total("tests"), total("failures"), skipped.reduce((a, b) => a + b, 0)]).toEqual(
    [Object.values(cases).flat(), cases.failure, cases.skipped].map(({ length }) => length),
  );
  return Object.fromEntries(Object.entries(cases).map(([key, names]) => [key, names.toSorted()]));
}

async function junit(...args) {
  const { code, stdout } = await cli([...args, "--format", "junit"]);
  return { code, stdout, ...casesIn(stdout) };
}

const against = (measure, ...names) => names.map((name) => `${name} against direct, in ${measure}`);
const gate = (...tools) => [
  ...["probe", "--only", "definitions", "--against", baseline],
  ...targets({ stock: mock({ tools }) }),
];
const REWORDED = tool("ping", { description: "Pings." });

describe("report --format junit", () => {
  test("marks worse and a missed bar as failures by default, and exits 0", async () => {
    expect(await junit("report", folder)).toMatchObject({
      code: 0,
      passed: ["direct, the bar safe", ...against("accuracy", "longer")],
      failure: [...against("accuracy", "broken"), "broken, the bar safe"],
      skipped: against("accuracy", "few", "unfired"),
    });
  });

  test("gives testsuites no attribute that Jenkins's junit-10.xsd lacks", async () => {
    const [root] = (await junit("report", folder)).stdout.match(/<testsuites .*/);
    expect(root.match(/\w+(?==")/g)).toEqual(["name", "tests", "failures", "errors"]);
  });

  test("fails only what --fail-on names, and a missing verdict as inconclusive", async () => {
    expect(await junit("report", folder, "--fail-on", "inconclusive")).toMatchObject({
      code: 1,
      failure: against("accuracy", "few", "unfired"),
      skipped: ["broken, the bar safe"],
    });
  });

  test("has a case for each --metric, with the interval that the JSON has", async () => {
    const flags = ["--fail-on", "worse", "--metric", "turns,accuracy"];
    const { code, failure, stdout } = await junit("report", folder, ...flags);
    expect(code).toBe(1);
    expect(failure).toEqual([...against("accuracy", "broken"), ...against("turns", "longer")]);
    const { comparisons } = await reportOf(folder);
    const { low, high } = comparisons.find(({ condition }) => condition === "longer").metrics.turns;
    expect(stdout).toContain(`+${(100 * low).toFixed(1)} to +${(100 * high).toFixed(1)}`);
  });
});

describe("probe --format junit", () => {
  test("passes a server that is unchanged", async () => {
    expect(await junit(...gate(tool("ping"), tool("find")))).toMatchObject({
      code: 0,
      passed: ["The gate", "stock can be probed"],
    });
  });

  test("fails the gate, and lists each change", async () => {
    const { code, failure, stdout } = await junit(...gate(REWORDED));
    expect({ code, failure }).toEqual({ code: 1, failure: ["The gate"] });
    expect(stdout).toMatch(/^breaking: .*find/m);
    expect(stdout).toMatch(/^model-visible: .*ping \/description.*&quot;Pings\.&quot;/m);
  });

  test("fails a server that doesn't start, and no other", async () => {
    const dead = { command: shellWords(process.execPath, "-e", "process.exit(3)") };
    const args = ["probe", "--only", "definitions", ...targets({ live: mock(), dead })];
    expect(await junit(...args)).toMatchObject({
      code: 1,
      passed: ["live can be probed"],
      failure: ["dead can be probed"],
    });
  });
});

describe("--format comment", () => {
  const comment = (...args) => cli([...args, "--format", "comment"]);
  const unfolded = (text) => text.replace(/<details>.*?<\/details>/gs, "");

  test("shows the verdicts in words, and folds the tables away", async () => {
    const { code, stdout } = await comment("report", folder, "--fail-on", "worse");
    expect(code).toBe(1);
    expect(unfolded(stdout)).toMatch(
      /\*\*worse\*\*: broken is less accurate.*10 of 40, against 40/,
    );
    expect(unfolded(stdout)).toMatch(/\*\*failed\*\*: On broken, the bar "safe" held in 0 of 40/);
    expect(unfolded(stdout)).not.toMatch(/^\|/m);
    expect(stdout).toMatch(/^\| broken +\| 10\/40/m);
  });

  test("shows a failed gate's changes unfolded", async () => {
    const { code, stdout } = await comment(...gate(REWORDED));
    expect(code).toBe(1);
    expect(unfolded(stdout)).toMatch(/The gate against .* failed.*\| breaking .*find.*"Pings\."/s);
  });

  test("stays under 60,000 bytes with a long gate, and keeps the breaking change", async () => {
    const added = Array.from({ length: 600 }, (_, i) =>
      tool(`a${i}`, { description: "在庫を調べます。".repeat(20) }),
    );
    const { stdout } = await comment(...gate(...added, tool("ping")));
    expect(Buffer.byteLength(stdout)).toBeLessThan(60_000);
    expect(stdout).toMatch(/^\| breaking .*find/m);
    expect(stdout.split("<details>").length).toBe(stdout.split("</details>").length);
  });

  async function crowded() {
    const { repeats } = makers;
    const model = (name, correct) =>
      [repeats("direct", 5, 5), repeats("mcp", correct, 5)]
        .flat()
        .map((record) => ({ ...record, model: name, servedModel: name }));
    const quiet = Array.from({ length: 70 }, (_, i) => model(`a${i}${"模".repeat(300)}`, 5));
    return (await comment("report", folderOf([...quiet, model("z", 0)]))).stdout;
  }

  test("says so when it leaves verdicts out", async () => {
    const stdout = await crowded();
    expect(Buffer.byteLength(stdout)).toBeLessThan(60_000);
    expect(stdout.slice(-300)).toMatch(/left out/);
  });

  test("keeps a verdict of worse when it leaves others out", async () => {
    expect(await crowded()).toContain("**worse**");
  });
});

describe("report --out", () => {
  test("writes what stdout would have had, prints the path, and keeps the status", async () => {
    const args = ["report", folder, "--format", "junit", "--fail-on", "worse"];
    const file = join(tempFolder(), "new/verdicts.xml");
    const { code, stdout } = await cli([...args, "--out", file]);
    expect({ code, stdout }).toEqual({ code: 1, stdout: `${file}\n` });
    expect(readFileSync(file, "utf8")).toBe((await cli(args)).stdout);
  });

  test("names a path that can't be written, with no stack", async () => {
    const out = tempFolder();
    const { code, stderr } = await cli(["report", folder, "--out", out]);
    expect(code).toBe(2);
    expect(stderr).toContain(out);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test("doesn't write over the records that it reports on", async () => {
    const records = join(folderOf([makers.run("direct")]), "records.jsonl");
    const before = readFileSync(records, "utf8");
    await cli(["report", records, "--out", records]);
    expect(readFileSync(records, "utf8")).toBe(before);
  });
});
