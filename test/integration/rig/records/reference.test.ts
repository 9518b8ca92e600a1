import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readProbe } from "../../../../rig/probe/format.js";
import { readRecords } from "../../../../rig/records/read.js";
import { ROOT } from "../../../support/cli.js";
import { report } from "../../../support/library.js";

const stored = (name) => join(ROOT, "runs/reference", name);
const files = readdirSync(stored(""), { recursive: true });

test.each(files.filter((name) => name.endsWith(".jsonl")))("%s opens whole", async (name) => {
  const [records, warnings] = [[], []];
  for await (const record of readRecords([stored(name)], (text) => warnings.push(text)))
    records.push(record);
  expect(warnings).toEqual([]);
  expect(records).toEqual(
    readFileSync(stored(name), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
});

test("the stored probe opens whole", async () => {
  const file = stored("probe.json");
  expect(await readProbe(file)).toEqual(JSON.parse(readFileSync(file, "utf8")));
});

test("the stored samples of drift give the verdicts that the results show", async () => {
  const { drift } = await report({ from: stored("drift") });
  const verdicts = drift
    .flatMap(({ comparisons }) => comparisons)
    .map(
      ({ condition, verdict, distance }) =>
        `${condition} ${verdict} ${Math.abs(distance).toFixed(2)}`,
    );
  expect(verdicts).toEqual([
    "mcp changed 0.22",
    "direct inconclusive 0.05",
    "mcp-lean inconclusive 0.00",
  ]);
  expect(drift[0].comparisons[0].explanation).toMatchObject({
    outcome: "partial",
    causes: [{ tool: "count_devices", pointer: "/input_schema/properties/min_hours/minimum" }],
    requests: 282,
  });
});
