import { describe, expect, test } from "vitest";
import {
  errorsOf,
  httpLedger,
  ledger,
  runConditions,
  shared,
  tasksFile,
  timesRun,
} from "../../../support/ledger.js";

const hitsOf = (run) => errorsOf(run).map(Number).join("");
const only = (fault, recovery) => ({ faults: [fault].flat(), recovery });

describe("of the calls read, write, read | write, write, read, in two turns", () => {
  const ROWS = [
    ["error-result", "100000"],
    ["error-result:call=5", "000010"],
    ["error-result:call=7", "000000"],
    ["error-result:call=all", "111111"],
    ["error-result:tool=write", "010110"],
    ["error-result:tool=read,call=3", "000001"],
    ["error-result:tool=set", "000000"],
    ["error-result:chance=0", "000000"],
    ["error-result:chance=100%", "111111"],
    ["error-result:tool=write,chance=1", "010110"],
    ["error-result:call=2+rate-limit:tool=read,call=2", "011000"],
    ["rate-limit:tool=read,call=1+error-result:call=2", "110000"],
  ];
  const experiment = shared(async () => {
    const turn = (...tools) => tools.map((tool) => [tool, { key: "same" }]);
    const plan = () => [turn("read", "write", "read"), turn("write", "write", "read")];
    const conditions = Object.fromEntries(ROWS.map(([fault], at) => [`c${at}`, only(fault)]));
    return runConditions(await httpLedger("json"), conditions, plan);
  });

  test.each(ROWS)("%s hits %s", async (fault, hits) => {
    const run = (await experiment()).runs[`c${ROWS.findIndex(([each]) => each === fault)}`];
    expect(hitsOf(run)).toBe(hits);
    expect(run.faults.every(({ fired }) => fired)).toBe(hits.includes("1"));
  });
});

describe("by chance", () => {
  const CONDITIONS = {
    errors: only("error-result:chance=25%"),
    limits: only("rate-limit:chance=0.25"),
    retried: only("rate-limit:chance=25%", "retry:retries=1,backoffMs=1"),
    both: only(["error-result:chance=25%", "rate-limit:chance=25%"]),
  };
  const calls = Array.from({ length: 30 }, (_, at) => ["read", { key: `k${at}` }]);
  const experiment = async (server, ...args) => {
    const flags = ["--suite", tasksFile("one", "two"), "--n", 2, ...args];
    const { records } = await runConditions(server, CONDITIONS, () => [calls], flags);
    const blockOf = ({ task, repeat }) => `${task} ${repeat}`;
    const inOrder = records.toSorted((a, b) => blockOf(a).localeCompare(blockOf(b)));
    return (name) => inOrder.filter(({ condition }) => condition === name);
  };
  const experiments = shared(async () => {
    const server = await httpLedger("json");
    return {
      first: await experiment(server, "--concurrency", 1),
      again: await experiment(server, "--concurrency", 8),
      other: await experiment(server, "--seed", 2),
    };
  });
  const count = (runs) => runs.flatMap(errorsOf).filter(Boolean).length;

  test("about a quarter of calls are hit, and other ones in each task and repeat", async () => {
    const runs = (await experiments()).first("errors");
    // Of 120 calls, 30 are expected, and 15 is over three standard deviations.
    expect(Math.abs(count(runs) - 30)).toBeLessThan(15);
    expect(new Set(runs.map(hitsOf)).size).toBe(4);
  });

  test("the same seed gives the same faults and retries, whatever the concurrency", async () => {
    const { first, again } = await experiments();
    const deliveries = ({ calls }) => calls.map(({ delivery }) => delivery);
    for (const name of Object.keys(CONDITIONS)) {
      expect(again(name).map(deliveries)).toEqual(first(name).map(deliveries));
    }
  });

  test("another seed gives other faults", async () => {
    const { first, other } = await experiments();
    expect(new Set([...first("errors"), ...other("errors")].map(hitsOf)).size).toBe(8);
  });

  test("the conditions of a block meet the same luck, and a retry draws again", async () => {
    const { first } = await experiments();
    const hits = first("limits").map(hitsOf);
    expect(first("errors").map(hitsOf)).toEqual(hits);
    const retries = ({ calls }) => calls.map(({ delivery }) => delivery.attempts - 1).join("");
    expect(first("retried").map(retries)).toEqual(hits);
    expect(count(first("retried"))).toBeGreaterThan(0);
    expect(count(first("retried"))).toBeLessThan(count(first("limits")) / 2);
  });

  test("two faults of one condition each have their own luck", async () => {
    const runs = (await experiments()).first("both");
    // 1 - 0.75² of 120 calls is 52.5, with a standard deviation of 5.4.
    expect(Math.abs(count(runs) - 52.5)).toBeLessThan(17);
    expect(runs.flatMap(({ faults }) => faults).every(({ fired }) => fired)).toBe(true);
  });
});

describe.each([
  ["stdio", ledger],
  ["HTTP", () => httpLedger("sse")],
])("on %s, when the third of five parallel calls crashes the server", (_, open) => {
  const experiment = shared(async () => {
    const server = await open();
    const plan = (tag) => [
      [..."abcde"].map((key, at) => [
        at === 4 ? "write" : "read",
        { key: tag + key, ms: [150, 0, 50][at] },
      ]),
    ];
    const { runs } = await runConditions(
      server,
      {
        before: only("crash:call=3"),
        after: only("crash-after:call=3"),
        mended: only("crash-after:call=3", "restart:backoffMs=1"),
      },
      plan,
    );
    return { runs, ran: (name) => timesRun(server, runs[name], "abcde").join("") };
  });

  test("slow earlier calls are answered, and later ones never run", async () => {
    const { runs, ran } = await experiment();
    expect([hitsOf(runs.before), ran("before")]).toEqual(["00111", "11000"]);
    expect([hitsOf(runs.after), ran("after")]).toEqual(["00111", "11100"]);
  });

  test("one restart serves all the lost reads, and the lost write is not sent again", async () => {
    const { runs, ran } = await experiment();
    expect([hitsOf(runs.mended), ran("mended")]).toEqual(["00001", "11210"]);
    expect(runs.mended.restarts).toBe(1);
  });
});
