import { beforeAll, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import { folderOf, recordMakers } from "../../../support/edited-records.js";

let tasks;
beforeAll(async () => {
  ({ tasks } = await recordMakers());
});

const lost = (stop, toolCalls = 1) => ({ stop, toolCalls, correct: false });

test.each([11, 12])("%i of 12 runs lost on one side fail --fail-on worse", async (count) => {
  const broken = tasks("broken", 12, (i) => (i < count ? lost("api_error") : {}));
  const folder = folderOf([tasks("direct", 12), tasks("healthy", 12), broken]);
  const { code, stderr } = await cli(["report", folder, "--fail-on", "worse"]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/broken.*worse with its excluded runs/),
  ]);
});

test("a few runs lost on both sides leave a clear verdict standing", async () => {
  const sides = ["direct", "mcp"].map((name, side) =>
    tasks(name, 100, (i) => (i === side ? lost("api_error") : {})),
  );
  expect((await reportOf(folderOf(sides))).comparisons[0].verdict).toBe("equivalent");
});

test.each([
  ["were interrupted", "equivalent", lost("interrupted")],
  ["failed before any tool call", "equivalent", lost("api_error", 0)],
  ["failed after one", null, lost("api_error")],
])("when --resume made again the runs that %s, the verdict is %s", async (_, verdict, first) => {
  const placed = (edits) => (i) => ({ planIndex: i, ...edits });
  const folder = folderOf([
    tasks("direct", 60),
    tasks("mcp", 12, placed(first)),
    tasks("mcp", 60, placed()),
  ]);
  expect((await reportOf(folder)).comparisons[0].verdict).toBe(verdict);
});

test("a bar that excluded runs could have missed says so", async () => {
  const barred = (i) => ({ bars: { safe: true }, ...(i === 0 && lost("api_error")) });
  const { groups } = await reportOf(folderOf([tasks("direct", 5, barred)]));
  expect(groups[0].bars.safe).toMatchObject({
    passed: true,
    caveat: expect.stringContaining("1 excluded run"),
  });
});

test("runs at two prices get no verdict on cost", async () => {
  const at = (output) => () => ({ price: { output }, costUsd: output, uncachedCostUsd: output });
  const { comparisons, warnings } = await reportOf(
    folderOf([tasks("direct", 12, at(1)), tasks("mcp", 12, at(3))]),
  );
  expect(comparisons[0].metrics.cost).toMatchObject({ verdict: null, difference: null });
  expect(warnings.join()).toContain("price");
});
