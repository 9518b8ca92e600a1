import { expect, test } from "vitest";
import { experiment, reportOf } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import { answer, lookUp, reply, usage } from "../../../support/messages-server.js";

/** Two turns that add up to the usage of a published run, which cost $0.0809845 on Opus 5. */
const publishedRun = (rest = {}) => [
  reply([lookUp("AV3-007")], { usage: usage(10, 4000, 12309, 777), ...rest }),
  answer({ usage: usage(6, 52, 10000, 1000), ...rest }),
];

const spendOf = async (out) => (await cli(["spend", out])).stdout;

test("the published usage costs $0.0809845 in the record, the progress and spend", async () => {
  const { record, stderr, out } = await experiment(publishedRun());
  expect(record.usage).toEqual({ input: 16, cacheWrite: 4052, cacheRead: 22309, output: 1777 });
  expect(record.costUsd).toBeCloseTo(0.0809845, 10);
  expect(record.uncachedCostUsd).toBeCloseTo(((16 + 4052 + 22309) * 5 + 1777 * 25) / 1e6, 10);
  expect(record.peakContext).toBe(10 + 4000 + 12309);
  expect(stderr).toContain("$0.0809845");
  expect(await spendOf(out)).toMatch(/claude-opus-5.*\$0\.0809845/);
});

test.each([
  ["claude-sonnet-5", "claude-sonnet-5", 0.0323938],
  ["claude-haiku-4-5", "claude-haiku-4-5-20251001", 0.0161969],
])("%s, answering as %s, is billed at its own price", async (model, served, cost) => {
  const { record } = await experiment(publishedRun({ model: served }), { model });
  expect(record.costUsd).toBeCloseTo(cost, 10);
});

test("a server that reports no cache usage is billed for input and output", async () => {
  const { record } = await experiment([
    answer({ usage: { input_tokens: 200, output_tokens: 40 } }),
  ]);
  expect(record.usage).toEqual({ input: 200, cacheWrite: 0, cacheRead: 0, output: 40 });
  expect(record.costUsd).toBeCloseTo(0.002, 10);
});

test("an unknown price is null in the record and the report, and never zero in spend", async () => {
  const { record, out } = await experiment(publishedRun(), { model: "unlisted-model" });
  expect(record.costUsd).toBeNull();
  expect((await reportOf(out)).groups).toMatchObject([{ costUsd: null }]);
  const spend = await spendOf(out);
  expect(spend).toMatch(/unlisted-model.*unknown/);
  expect(spend).not.toContain("$0");
});

test("a server that answers as another model is not billed at the asked model's price", async () => {
  const { record, stdout, out } = await experiment(publishedRun({ model: "small-local.gguf" }));
  expect(record).toMatchObject({
    model: "claude-opus-5",
    servedModel: "small-local.gguf",
    costUsd: null,
  });
  expect(stdout).toContain("small-local.gguf");
  expect(await spendOf(out)).not.toContain("$0");
});

test("the rates for a long prompt go by each request, and not by the run's total", async () => {
  const turn = (input, cacheRead) => ({ usage: usage(input, 0, cacheRead, 1000) });
  const script = [
    reply([lookUp("AV3-007")], turn(90_000, 0)),
    reply([lookUp("AV3-007")], turn(10_000, 90_000)),
    answer(turn(1000, 100_000)),
  ];
  const { record } = await experiment(script, { model: "claude-haiku-5-5" });
  const short = 100_000 * 0.1 + 90_000 * 0.01 + 2000 * 0.5;
  const long = 1000 * 0.5 + 100_000 * 0.05 + 1000 * 2.5;
  expect(record.costUsd).toBeCloseTo((short + long) / 1e6, 10);
  const uncached = 190_000 * 0.1 + 2000 * 0.5 + 101_000 * 0.5 + 1000 * 2.5;
  expect(record.uncachedCostUsd).toBeCloseTo(uncached / 1e6, 10);
});
