import { expect, test } from "vitest";
import { experiment, reportOf, toFlags } from "../../../support/api-commands.js";
import { cli, recordsIn } from "../../../support/cli.js";
import { answer, failure, lookUp, reply, text, usage } from "../../../support/messages-server.js";

const MEANS = ["turns", "toolCalls", "toolErrors", "peakContext", "costUsd", "uncachedCostUsd"];
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Four unlike runs: right, the shortcut, half right with an error, and one lost to the API. */
const RUNS = [
  [reply([lookUp("AV3-007"), lookUp("AV3-024")]), answer()],
  [reply([text("FINAL: IL7-032 vs IL7-032")])],
  [reply([lookUp("nope")]), reply([lookUp("AV3-024")]), reply([text("FINAL: IL7-032 vs AV3-024")])],
  [reply([lookUp("AV3-007")]), failure(500, "api_error", "Internal server error")],
];
const script = ({ run, turn }) => ({
  ...RUNS[run][turn],
  usage: usage(11 + run, 700 * (turn + 1), 1300 * run, 90 + turn),
});

async function recordStudy() {
  const { out } = await experiment(script, { n: RUNS.length });
  await cli(["experiment", ...toFlags({ model: "scripted", condition: "direct", n: 2, out })]);
  const records = recordsIn(out).filter(({ model }) => model === "claude-opus-5");
  const kept = records.filter(({ stop }) => stop !== "api_error");
  const means = Object.fromEntries(
    MEANS.map((field) => [field, sum(kept.map((record) => record[field])) / kept.length]),
  );
  const msPerCall =
    sum(kept.flatMap(({ trace }) => trace.map(({ toolMs }) => toolMs))) /
    sum(kept.map(({ toolCalls }) => toolCalls));
  return { out, records, means: { ...means, msPerCall } };
}

// Recorded on first use, as the Messages server lives only inside a test.
let recorded = null;
const study = () => {
  recorded ??= recordStudy();
  return recorded;
};

const toObject = (names) => (cells) => Object.fromEntries(names.map((name, i) => [name, cells[i]]));

/** The rows of every Markdown table in a text, keyed by column. */
const tableRows = (markdown) =>
  markdown.match(/(^\|.*\n)+/gm).flatMap((table) => {
    const [names, , ...rows] = table
      .trim()
      .split("\n")
      .map((line) =>
        line
          .slice(1, -1)
          .split("|")
          .map((cell) => cell.trim()),
      );
    return rows.map(toObject(names));
  });

const toNumber = (cell) => Number(cell.replace(/[$,]/g, ""));

test("the JSON report agrees with the records, and keeps scripted apart from the model", async () => {
  const { out, means } = await study();
  const { groups } = await reportOf(out);
  expect(groups).toHaveLength(2);
  expect(groups.find(({ model }) => model === "scripted")).toMatchObject({ n: 2, correct: 2 });
  const group = groups.find(({ model }) => model === "claude-opus-5");
  expect(group).toMatchObject({
    suite: "fleet",
    condition: "direct",
    effort: "low",
    n: 3,
    correct: 1,
    excluded: 1,
    stops: { end_turn: 3, api_error: 1 },
  });
  for (const [field, mean] of Object.entries(means))
    expect(group[field], field).toBeCloseTo(mean, 8);
});

test("the CSV report agrees with the records", async () => {
  const { out, means } = await study();
  const { stdout } = await cli(["report", out, "--format", "csv"]);
  const [names, ...lines] = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/));
  const rows = lines.map(toObject(names));
  expect(lines.map((cells) => cells.length)).toEqual([names.length, names.length]);
  const row = rows.find(({ model }) => model === "claude-opus-5");
  expect(row).toMatchObject({ n: "3", correct: "1", excluded: "1", secondIdCorrect: "2" });
  for (const [field, mean] of Object.entries(means)) {
    expect(Number(row[field]), field).toBeCloseTo(mean, 8);
  }
});

test("the Markdown report agrees with the records, and labels scripted as no model", async () => {
  const { out, means } = await study();
  const sections = (await cli(["report", out])).stdout.split(/^## /m);
  const sectionOf = (model) => sections.find((section) => section.split("\n")[0].includes(model));
  expect(sectionOf("scripted")).toContain("not a model");
  expect(tableRows(sectionOf("scripted"))[0]).toMatchObject({ Correct: "2/2" });

  const row = Object.assign({}, ...tableRows(sectionOf("claude-opus-5")));
  expect(row).toMatchObject({
    Condition: "direct",
    Correct: "1/3",
    "Second id correct": "2/3",
    "Shortcut answer": "1/3",
    Excluded: "1",
    Restarts: "0",
    "Stop reasons": expect.stringContaining("end_turn 3"),
    Turns: means.turns.toFixed(1),
    Calls: means.toolCalls.toFixed(1),
    Errors: means.toolErrors.toFixed(1),
    "Cost USD": means.costUsd.toFixed(4),
  });
  expect(toNumber(row["Peak context"])).toBe(Math.round(means.peakContext));
  expect(toNumber(row["ms per call"]) / means.msPerCall).toBeCloseTo(1, 1);
});

test("spend totals every run by model, the excluded one too", async () => {
  const { out, records } = await study();
  const { stdout } = await cli(["spend", out]);
  const rows = Object.fromEntries(tableRows(stdout).map((row) => [row.Model, row]));
  const cost = sum(records.map(({ costUsd }) => costUsd));
  expect(records.at(-1).costUsd).toBeGreaterThan(0);
  expect(rows.scripted).toMatchObject({ Runs: "2", Cost: "$0.00" });
  const row = rows["claude-opus-5"];
  expect(row.Runs).toBe("4");
  expect([row.Input, row["Cache write"], row["Cache read"], row.Output].map(toNumber)).toEqual(
    ["input", "cacheWrite", "cacheRead", "output"].map((kind) =>
      sum(records.map((record) => record.usage[kind])),
    ),
  );
  expect(toNumber(row.Cost)).toBeCloseTo(cost, 6);
  expect(toNumber(stdout.match(/Total: (\$\d+\.\d+)/)[1])).toBeCloseTo(cost, 6);
});
