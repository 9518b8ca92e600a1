import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import { asModels, folderOf, recordMakers, scripted } from "../../../support/edited-records.js";

let three;
let broken;
let longer;
let unfired;
let alone;
let unlike;

beforeAll(async () => {
  const { real, repeats } = await recordMakers();
  three = folderOf(
    asModels({
      five: [repeats("direct", 5, 5), repeats("few", 5, 5)],
      forty: [repeats("direct", 40, 40), repeats("many", 40, 40)],
      seven: [repeats("direct", 5, 5), repeats("broken", 0, 7)],
    }),
  );
  broken = folderOf([repeats("direct", 5, 5), repeats("broken", 0, 7)]);
  longer = folderOf([repeats("direct", 40, 40), repeats("longer", 40, 40, { turns: 3 })]);
  unfired = folderOf([
    repeats("direct", 40, 40),
    repeats("same", 40, 40),
    repeats("crash", 40, 40, { faults: [{ kind: "crash", fired: false }] }),
  ]);
  const hashes = { ...real.hashes, system: "0".repeat(64) };
  unlike = folderOf([
    repeats("direct", 40, 40),
    repeats("same", 40, 40),
    repeats("other", 0, 40, { system: "Another.", hashes }),
  ]);
  alone = folderOf(repeats("direct", 5, 5));
});

const report = (...args) => cli(["report", ...args]);

test("Markdown gives each verdict in points, and --fail-on worse exits 1 after it", async () => {
  const { stdout, stderr, code } = await report(three, "--fail-on", "worse");
  const row = (name) => stdout.match(new RegExp(`^\\| ${name} +\\| accuracy.*`, "m"))[0];
  expect(row("few")).toMatch(/0\.0 points.*-43\.4 to \+43\.4.*inconclusive, on this task.*60 more/);
  expect(row("many")).toMatch(/-8\.8 to \+8\.8.*equivalent, on this task/);
  expect(row("broken")).toMatch(/-100\.0 points.*-100\.0 to -43\.9.*worse, on this task/);
  expect(code).toBe(1);
  expect(stderr).toContain("broken");
  expect(stderr).not.toMatch(/\b(few|many)\b/);
});

test("CSV puts each verdict on its condition's row, and none on the baseline's", async () => {
  const { stdout, code } = await report(three, "--format", "csv");
  const rows = parse(stdout, { columns: true });
  expect(code).toBe(0);
  expect(rows.map((row) => `${row.model} ${row.condition} ${row.verdict}`).toSorted()).toEqual([
    "five direct ",
    "five few inconclusive",
    "forty direct ",
    "forty many equivalent",
    "seven broken worse",
    "seven direct ",
  ]);
  expect(Number(rows.find((row) => row.condition === "broken").high)).toBeCloseTo(-0.439353, 5);
});

test("--baseline turns a comparison round", async () => {
  const { comparisons } = await reportOf(broken, "--baseline", "broken");
  expect(comparisons).toMatchObject([
    { condition: "direct", verdict: "better", low: expect.closeTo(0.439353, 5), high: 1 },
  ]);
});

test("the order of the folders doesn't choose the baseline", async () => {
  const [a, b] = [
    await scripted({ condition: "direct,mcp-raw" }),
    await scripted({ condition: "mcp-raw,direct" }),
  ];
  const baselineOf = async (...paths) => (await reportOf(...paths)).comparisons[0].baseline;
  expect(await baselineOf(b.out, a.out)).toBe(await baselineOf(a.out, b.out));
});

test.each(["5%", "5", "0.05"])(
  "40/40 a side is not equivalent within --margin %s",
  async (margin) => {
    const { comparisons } = await reportOf(longer, "--margin", margin);
    expect(comparisons).toMatchObject([{ margin: 0.05, verdict: "inconclusive" }]);
  },
);

describe("--fail-on", () => {
  test("looks at accuracy, unless --metric names more", async () => {
    expect((await report(longer, "--fail-on", "worse,inconclusive")).code).toBe(0);
    const { code, stderr } = await report(longer, "--fail-on", "worse", "--metric", "calls,turns");
    expect([code, stderr]).toEqual([1, expect.stringContaining("turns")]);
  });

  test("takes a fault that never fired as inconclusive, with a warning", async () => {
    const { code, stdout, stderr } = await report(unfired, "--fail-on", "inconclusive");
    expect(code).toBe(1);
    expect(stdout + stderr).toMatch(/crash.*(never|not) fire|fired.*crash/i);
  });

  test("takes rows that were not made alike as inconclusive", async () => {
    expect((await report(unlike, "--fail-on", "worse,inconclusive")).code).toBe(1);
  });

  test("doesn't pass when there is nothing to compare", async () => {
    expect((await report(alone, "--fail-on", "worse")).code).toBe(2);
  });
});

test.each([
  ["--baseline", "drect", /drect.*direct/s],
  ["--margin", "-5", /margin/],
  ["--fail-on", "wrose", /worse/],
  ["--metric", "turns", /--fail-on/],
])("report %s %s is refused", async (flag, value, message) => {
  const { code, stdout, stderr } = await report(broken, flag, value);
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringMatching(message)]);
});
