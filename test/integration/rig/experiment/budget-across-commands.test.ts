import { EventEmitter, once } from "node:events";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, tempFolder } from "../../../support/cli.js";
import { answer, failure, lookUp, reply, usage } from "../../../support/messages-server.js";
import { pricedApi, recordsIfAny } from "../../../support/priced-api.js";

// Each request uses all of its 100 tokens, and so costs 10 cents. A run takes three.
const FULL = { usage: usage(100, 0, 0, 100) };
const threeTurns = ({ turn }) => (turn < 2 ? reply([lookUp("AV3-007")], FULL) : answer(FULL));
const plan = (budget) => ({
  condition: "direct",
  "max-tokens": 100,
  n: 20,
  out: tempFolder(),
  budget,
});
const spend = async ({ out }) => (await cli(["spend", out])).stdout;

/** An API that leaves the last turn of each run unanswered, and a way to kill a command there. */
async function stalling() {
  const events = new EventEmitter();
  const api = await pricedApi((at) =>
    at.turn < 2 ? threeTurns(at) : new Promise(() => events.emit("stall")),
  );
  async function killed(...args) {
    const { child, done } = api.start(...args);
    await Promise.race([once(events, "stall"), done]);
    child.kill("SIGKILL");
    return done;
  }
  return { ...api, killed };
}

test("a budget holds across SIGKILL and five resumes, though no run leaves a record", async () => {
  const [api, flags] = [await stalling(), plan(1.05)];
  await api.killed(flags);
  let last;
  for (let resumes = 0; resumes < 5; resumes += 1) last = await api.killed(flags, "--resume");
  expect(api.requests).toHaveLength(10);
  expect(last.stderr).toMatch(/\$0\.70\d* of the budget.*may have cost \$0\.30/);
  expect(await spend(flags)).toMatch(
    /Total: \$0\.70\d* billed, and at most \$1\.00\d* with 3 requests/,
  );
});

test("what a command with no budget spent counts when it is resumed with one", async () => {
  const [api, { budget, ...flags }] = [await stalling(), plan(0.45)];
  await api.killed(flags);
  expect(await spend(flags)).toMatch(/\$0\.20\d* billed, and at most \$0\.30/);
  await api.killed({ ...flags, budget }, "--resume");
  expect(api.requests).toHaveLength(4);
});

test.each([
  ["a batch with records", 0.35],
  ["nothing", 0],
])("commands that resume %s at once share one budget", async (_, first) => {
  const [api, flags] = [await pricedApi(threeTurns), plan(2.05)];
  if (first) await api.experiment({ ...flags, budget: first });
  await Promise.all([1, 2, 3].map(() => api.start({ ...flags, concurrency: 3 }, "--resume").done));
  expect(api.requests.length).toBeGreaterThan(15);
  expect(api.requests.length).toBeLessThanOrEqual(20);
  expect(new Set(recordsIfAny(flags.out).map(({ batch }) => batch)).size).toBe(1);
  expect(await spend(flags)).toContain(`Total: $${(api.requests.length / 10).toFixed(2)}`);
});

test("records count where the log is lost, and a torn line in it loses nothing more", async () => {
  const [api, flags] = [await pricedApi(threeTurns), plan(0.65)];
  const log = join(flags.out, "spend.log");
  await api.experiment(flags);
  rmSync(log);
  await api.experiment({ ...flags, budget: 0.95 }, "--resume");
  appendFileSync(log, '{"type":"requ');
  await api.experiment({ ...flags, budget: 1.25 }, "--resume");
  expect(api.requests).toHaveLength(12);
  expect(await spend(flags)).toMatch(/Total: \$1\.20\d*\.\n/);
});

test("a refused request costs nothing, and one that timed out counts in full", async () => {
  const failures = [
    failure(529, "overloaded_error", "Busy"),
    failure(504, "timeout_error", "Slow"),
  ];
  const api = await pricedApi(() => failures.shift() ?? answer(FULL));
  const flags = plan(0.35);
  const { records } = await api.experiment(flags);
  expect(records.map(({ stop }) => stop)).toEqual(["end_turn", "end_turn"]);
  expect(await spend(flags)).toMatch(/\$0\.20\d* billed, and at most \$0\.30\d* with 1 request/);
});

test("a new batch in the same folder has a budget of its own", async () => {
  const [api, flags] = [await pricedApi(threeTurns), plan(0.35)];
  for (const _ of [1, 2]) expect((await api.experiment(flags)).sent).toHaveLength(3);
});

test("a run that two models answered costs what each of them billed", async () => {
  const opus = answer({ model: "claude-opus-5", usage: usage(0, 0, 0, 2000) });
  const api = await pricedApi((at) => (at.turn === 0 ? threeTurns(at) : opus));
  const { records } = await api.experiment({ condition: "direct", n: 1 });
  expect(records[0].costUsd).toBeCloseTo(0.1 + 0.05);
});

test("--resume goes on with a batch that was killed before its first record, and not an older one", async () => {
  const [whole, api, flags] = [
    await pricedApi(threeTurns),
    await stalling(),
    { ...plan(0.45), n: 1 },
  ];
  await whole.experiment(flags);
  await api.killed(flags);
  expect((await whole.experiment(flags, "--resume")).sent).toHaveLength(1);
});
