import { expect, test } from "vitest";
import { reportOf, resultsIn } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import { answer, lookUp, reply, text, usage } from "../../../support/messages-server.js";
import { BY_REPLY, pricedApi } from "../../../support/priced-api.js";

const near = (value) => expect.closeTo(value, 6);
const PRICE = { ...BY_REPLY, input: 100, cacheRead: 10 };
const THOUGHT = { type: "thinking", thinking: "Next.", signature: "c2ln" };

// Three turns of one call, then the answer, unless a call fails. Each turn has 210 tokens, and
// costs 2.1 cents, or 3 cents with no cache.
function threeCalls({ turn, body }) {
  const used = { usage: usage(100, 0, 100, 10) };
  if (body.messages.at(-1).content.some((block) => block.is_error)) {
    return reply([text("The tools are gone.")], used);
  }
  return turn < 3 ? reply([THOUGHT, lookUp(`AV3-00${turn + 1}`)], used) : answer(used);
}

test("a fork asks the model only from the fault, pays for that, and is paired", async () => {
  const api = await pricedApi(threeCalls, PRICE);
  const { out, records: sources } = await api.experiment(
    { condition: "mcp", n: 2 },
    "--reuse-server",
  );
  const flags = { "fork-from": out, out, condition: "mcp-crash", "fault-at": 3 };
  const { code, sent, records } = await api.experiment(flags);
  const forks = records.slice(2);

  expect(code).toBe(0);
  expect(sent.map(({ turn, status }) => [turn, status])).toEqual(Array(2).fill([3, 200]));
  expect(resultsIn(sent[0])).toMatchObject([{ isError: true }]);
  expect(forks.map(({ fork }) => fork.source).toSorted()).toEqual(
    sources.map(({ id }) => id).toSorted(),
  );
  expect(forks[0]).toMatchObject({
    correct: false,
    turns: 4,
    toolCalls: 3,
    usage: { input: 100, cacheRead: 100, output: 10 },
    costUsd: near(0.021),
    fork: { sharedTurns: 3, sharedUsage: { input: 300 }, sharedUncachedCostUsd: near(0.09) },
  });
  expect(forks[0].trace.map(({ shared }) => shared === true)).toEqual([true, true, true, false]);

  expect((await cli(["spend", out])).stdout).toContain("Total: $0.21");
  const { groups, comparisons } = await reportOf(out);
  expect(groups).toMatchObject([
    { condition: "mcp", tokens: 840, costUsd: near(0.084), uncachedCostUsd: near(0.12) },
    {
      tokens: 840,
      costUsd: near(0.021),
      uncachedCostUsd: near(0.12),
      forkSavedTokens: { count: 2 * 630, of: 2 * 840 },
    },
  ]);
  expect(comparisons).toMatchObject([
    {
      baseline: "mcp",
      unit: "pair",
      units: 2,
      difference: -1,
      metrics: { tokens: { difference: 0 }, cost: { verdict: null } },
      firstDifference: { pairs: 2, alike: 0 },
    },
  ]);
});

test("a fork that never diverges is free, and making it twice adds no evidence", async () => {
  const api = await pricedApi(threeCalls, PRICE);
  const { out } = await api.experiment({ condition: "direct", n: 3 });
  const flags = { "fork-from": out, out, baseline: "direct", condition: "mcp-raw" };
  const { sent, records } = await api.experiment(flags, "--reuse-server");
  expect(sent).toEqual([]);
  expect(records.slice(3)).toMatchObject(
    Array(3).fill({ correct: true, costUsd: 0, fork: { sharedTurns: 4 } }),
  );
  const [once] = (await reportOf(out)).comparisons;
  await api.experiment(flags, "--reuse-server");
  const [twice] = (await reportOf(out)).comparisons;
  expect(twice).toMatchObject({ units: 3, low: once.low, high: once.high });
});

test("where the definitions differ a fork saves nothing, says so, and keeps the source's settings", async () => {
  const api = await pricedApi(threeCalls, PRICE);
  const source = { condition: "direct", n: 1, seed: 7, task: "count-1", "max-tokens": 321 };
  const { out, records: sources } = await api.experiment(source);
  const flags = { "fork-from": out, baseline: "direct", condition: "mcp" };
  const { sent, records, stderr } = await api.experiment(flags);
  expect(sent.map(({ turn, body }) => [turn, body.max_tokens])).toEqual(
    [0, 1, 2, 3].map((turn) => [turn, 321]),
  );
  expect(stderr).toMatch(/definitions.*nothing|nothing.*definitions/i);
  expect(records).toMatchObject([
    { seed: 7, prompt: sources[0].prompt, costUsd: near(0.084), fork: { sharedTurns: 0 } },
  ]);
});

test("runs of one model are not forked as another's", async () => {
  const api = await pricedApi(threeCalls, PRICE);
  const { out } = await api.experiment({ condition: "direct", n: 1 });
  const flags = { "fork-from": out, baseline: "direct", condition: "mcp-raw" };
  const { code, sent, records } = await api.experiment({ ...flags, model: "claude-opus-5" });
  expect([code, sent, records]).toEqual([2, [], []]);
});
