import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { recordsIn, tempFolder } from "../../../support/cli.js";
import { scripted } from "../../../support/edited-records.js";
import { answer, call, reply } from "../../../support/messages-server.js";
import { fileWith, mock, replying, says, targets } from "../../../support/mock-servers.js";
import { pricedApi } from "../../../support/priced-api.js";

const keyOf = ({ task, repeat, condition }) => `${task} ${repeat} ${condition}`;
const keysOf = (records) => records.map(keyOf).toSorted();
const planned = (tasks, n, conditions) =>
  keysOf(
    tasks.flatMap((task) =>
      conditions.flatMap((condition) =>
        Array.from({ length: n }, (_, repeat) => ({ task, repeat, condition })),
      ),
    ),
  );

function latch() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test("the first 1,000 tasks are distinct, and scripted solves them all", async () => {
  const { records } = await scripted({ tasks: 1000 });
  expect(new Set(records.map(({ prompt }) => prompt)).size).toBe(1000);
  expect(records.filter(({ correct }) => !correct)).toEqual([]);
});

test("each block holds each model at each effort once, in an order that the seed sets", async () => {
  const api = await pricedApi(() => answer());
  const model = "claude-opus-5,claude-haiku-4-5";
  const flags = { model, effort: "low,high", condition: "direct", tasks: 2, n: 6 };
  const orderOf = ({ sent }) =>
    sent.map(({ body }) => `${body.model} ${body.output_config?.effort ?? null}`);

  const first = await api.experiment(flags);
  const order = orderOf(first);
  expect(first.records.map((record) => `${record.model} ${record.effort}`)).toEqual(order);
  expect(order).toHaveLength(36);
  const leaders = new Set();
  for (let at = 0; at < 36; at += 3) {
    expect(order.slice(at, at + 3).toSorted()).toEqual([
      "claude-haiku-4-5 null",
      "claude-opus-5 high",
      "claude-opus-5 low",
    ]);
    expect(new Set(first.records.slice(at, at + 3).map(keyOf)).size).toBe(1);
    leaders.add(order[at]);
  }
  expect(leaders.size).toBe(3);
  expect(orderOf(await api.experiment(flags))).toEqual(order);
  expect(orderOf(await api.experiment({ ...flags, seed: 2 }))).not.toEqual(order);
});

test("--concurrency 3 keeps three runs under way, never four, and the records say so", async () => {
  const three = latch();
  let [now, most] = [0, 0];
  const api = await pricedApi(async () => {
    most = Math.max(most, ++now);
    if (now === 3) setTimeout(three.open, 100);
    await three.opened;
    now -= 1;
    return answer();
  });
  const { records } = await api.experiment({ condition: "direct", n: 8, concurrency: 3 });
  expect(most).toBe(3);
  expect(keysOf(records)).toEqual(planned(["headline"], 8, ["direct"]));
  expect(records.map(({ plan }) => plan.concurrency)).toEqual(Array(8).fill(3));
});

test("--reuse-server starts a server once, but anew for each run with a fault", async () => {
  const flags = { condition: "mcp,mcp-crash", n: 2 };
  const { records } = await scripted(flags, ["--reuse-server"]);
  const of = (name) => records.filter(({ condition }) => condition === name);
  expect(of("mcp").flatMap(({ startupMs }) => startupMs)).toHaveLength(1);
  expect(of("mcp")).toMatchObject(Array(2).fill({ correct: true, plan: { reuseServer: true } }));
  expect(of("mcp-crash")).toMatchObject(
    Array(2).fill({ faults: [{ fired: true }], startupMs: [expect.any(Number)] }),
  );
});

test("--reuse-server doesn't hand a server that died to the next run", async () => {
  const server = mock({ ...replying({ stock: says("12"), quit: says("") }), exitOn: "quit" });
  const api = await pricedApi(({ run, turn }) =>
    turn ? answer() : reply([call(run === 1 ? "quit" : "stock", {})]),
  );
  const suite = fileWith([{ prompt: "Count.", calls: "stock" }]);
  const { records } = await api.experiment(
    { suite, n: 4 },
    "--reuse-server",
    ...targets({ server }),
  );
  expect(records.map(({ correct }) => correct)).toEqual([true, false, true, true]);
});

test("shards hold whole blocks, make up the plan, and are missed when absent", async () => {
  const flags = { condition: "direct,mcp-raw", task: "count-1,top-1,lookup-1", n: 3 };
  const shard = (part) => scripted({ ...flags, shard: part }, ["--reuse-server"]);
  const [one, two] = [await shard("1/2"), await shard("2/2")];
  expect(keysOf([...one.records, ...two.records])).toEqual(
    planned(["count-1", "top-1", "lookup-1"], 3, ["direct", "mcp-raw"]),
  );
  const blocksOf = (name) =>
    one.records.filter(({ condition }) => condition === name).map((r) => [r.task, r.repeat]);
  expect(blocksOf("mcp-raw")).toEqual(blocksOf("direct"));
  expect([one.records.length, two.records.length].toSorted((a, b) => a - b)).toEqual([8, 10]);

  const merged = await reportOf(one.out, two.out);
  expect(merged.warnings).toEqual([]);
  expect(merged.comparisons).toMatchObject([{ units: 3, firstDifference: { pairs: 9, alike: 9 } }]);
  expect((await reportOf(one.out)).warnings.join()).toMatch(/\b18\b/);
});

test("two like experiments that write to one folder at once keep every run", async () => {
  const both = latch();
  const api = await pricedApi(async ({ run }) => {
    if (run === 1) both.open();
    await both.opened;
    return answer({ content: [{ type: "text", text: "long ".repeat(30_000) }] });
  });
  const flags = { condition: "direct", n: 15, out: tempFolder() };
  const results = await Promise.all([api.start(flags).done, api.start(flags).done]);
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect(recordsIn(flags.out)).toHaveLength(30);
  expect((await reportOf(flags.out)).groups).toMatchObject([{ n: 30 }]);
});

describe("--resume", () => {
  test("after SIGKILL makes only the missing runs, and then none", async () => {
    const stall = latch();
    const api = await pricedApi(({ run }) => (run === 5 ? new Promise(stall.open) : answer()));
    const flags = { condition: "direct", tasks: 3, n: 4, out: tempFolder() };
    const { child, done } = api.start(flags);
    onTestFinished(() => void child.kill("SIGKILL"));
    await Promise.race([stall.opened, done]);
    child.kill("SIGKILL");
    await done;
    const kept = recordsIn(flags.out);
    expect(kept).toHaveLength(5);

    const { code, records, sent } = await api.experiment({ ...flags, concurrency: 2 }, "--resume");
    expect([code, sent.length]).toEqual([0, 7]);
    expect(records.slice(0, 5)).toEqual(kept);
    expect(keysOf(records)).toEqual(planned(["headline", "count-1", "top-1"], 4, ["direct"]));

    appendFileSync(join(flags.out, "records.jsonl"), '{"format":1,"id":"torn');
    expect((await api.start(flags, "--resume").done).code).toBe(0);
    expect(api.requests).toHaveLength(13);
  });

  test("makes an excluded run again, and keeps the failed one", async () => {
    const refused = { status: 400, error: { type: "invalid_request_error", message: "No." } };
    const api = await pricedApi(({ run }) => (run === 1 ? refused : answer()));
    const flags = { condition: "direct", n: 3, out: tempFolder() };
    await api.experiment(flags);
    expect((await api.experiment(flags, "--resume")).sent).toHaveLength(1);
    expect((await reportOf(flags.out)).groups).toMatchObject([{ n: 3, correct: 3, excluded: 1 }]);
  });

  test("with other flags than the plan's spends nothing", async () => {
    const api = await pricedApi(() => answer());
    const flags = { condition: "direct", n: 2, out: tempFolder() };
    await api.experiment(flags);
    const { code, sent } = await api.experiment({ ...flags, seed: 2 }, "--resume");
    expect([code, sent.length]).toEqual([2, 0]);
  });
});

test.each(["0/2", "3/2"])("--shard %s is refused", async (shard) => {
  await expect(scripted({ shard })).rejects.toThrow(/exited 2.*shard/s);
});
