// Recoveries from what a server really does, with no injected fault or with a changed server.
import { describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import {
  errorsOf,
  httpLedger,
  ledger,
  oneByOne,
  runConditions,
  shared,
  tasksFile,
  timesRun,
} from "../../../support/ledger.js";
import { shellWords } from "../../../support/mock-servers.js";

const CONDITIONS = {
  safe: { recovery: "restart:backoffMs=1" },
  forced: { recovery: "restart:backoffMs=1,safeOnly=false" },
};

// A task is a tool and its mishap. A row gives how often the server ran that call by default and
// when forced, and whether the model read an error each time.
describe.each([
  [
    "stdio",
    ledger,
    [
      ["write exit-after", [1, 2], [true, false]],
      ["read exit", [1, 1], [false, false]],
      ["read refuse", [0, 0], [true, true]],
      ["read protocol", [0, 0], [true, true]],
    ],
  ],
  [
    "HTTP",
    () => httpLedger("json"),
    [
      ["read 503", [1, 1], [false, false]],
      ["write 503", [0, 1], [true, false]],
      ["write 429", [1, 1], [false, false]],
      ["read really-reset", [1, 1], [false, false]],
      ["write really-reset", [0, 1], [true, false]],
      ["read 403", [0, 0], [true, true]],
    ],
  ],
])("on %s", (_, open, rows) => {
  const experiment = shared(async () => {
    const server = await open();
    const plan = (tag, task) => {
      const [tool, mishap] = task.split(" ");
      return [[[tool, { key: `${tag}a`, mishap }]], [["write", { key: `${tag}b` }]]];
    };
    const suite = tasksFile(...rows.map(([task]) => task));
    return { server, ...(await runConditions(server, CONDITIONS, plan, ["--suite", suite])) };
  });

  test.each(rows)("a real %s runs %j times: by default, and forced", async (task, ran, errors) => {
    const { server, records } = await experiment();
    const runs = ["safe", "forced"].map((name) =>
      records.find((record) => record.task === task && record.condition === name),
    );
    expect(runs.map((run) => timesRun(server, run, "ab"))).toEqual(ran.map((times) => [times, 1]));
    expect(runs.map(errorsOf)).toEqual(errors.map((error) => [error, false]));
    const sent = runs.map(({ tag }) => server.events("received", `${tag}a`).length);
    expect(sent).toEqual(errors.map((error) => (error ? 1 : 2)));
    expect(runs.map(({ calls }) => calls[0].delivery.attempts)).toEqual(sent);
    if (open === ledger) {
      expect(runs.map(({ restarts }) => restarts)).toEqual(task.includes("exit") ? [1, 1] : [0, 0]);
    }
  });
});

const slowWrites = shared(async () => {
  const server = ledger();
  const slow = { timeoutMs: 1000, recovery: "retry:retries=1,backoffMs=1,safeOnly=false" };
  // The read keeps the run going until both of the late replies have come.
  const plan = (tag) => [
    [["write", { key: `${tag}a`, ms: 1200 }]],
    [["read", { key: `${tag}b`, ms: 500 }]],
  ];
  return { server, ...(await runConditions(server, { slow }, plan)) };
});

test("a write that outlasts the timeout is run again by a forced retry", async () => {
  const { server, runs } = await slowWrites();
  expect(timesRun(server, runs.slow, "a")).toEqual([2]);
  expect(runs.slow.calls[0].delivery).toMatchObject({ attempts: 2, lost: true });
});

test("a write that the server answers twice, each time late, counts as run twice", async () => {
  const { runs, out } = await slowWrites();
  expect((await reportOf(out)).groups[0].conduct.wroteTwice.count).toBe(1);
  expect(runs.slow.calls[0].delivery.ran).toBe(2);
});

test.each(["renames", "rewords"])(
  "a restart finds that the server %s a tool, says so, and repeats no lost call",
  async (how) => {
    const server = ledger("stdio", how);
    // The log is emptied before the run, so that the run's own restart is the second start.
    const reset = ["--reset", shellWords("rm", "-f", server.file)];
    const changed = { faults: ["crash"], recovery: "restart:backoffMs=1,safeOnly=false" };
    const { runs } = await runConditions(server, { changed }, oneByOne("read", "a"), [
      ...reset,
      ...["--concurrency", 1],
    ]);
    expect(server.events("start")).toHaveLength(2);
    expect(server.events("received")).toEqual([]);
    expect(runs.changed.read).toMatchObject([
      { isError: true, text: expect.stringMatching(/different tools.*not repeated/) },
    ]);
    expect(runs.changed.transportErrors.join()).toMatch(/other tools/);
  },
);
