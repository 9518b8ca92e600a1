import { describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { stillRunning } from "../../../support/commands-processes.js";
import {
  done,
  errorsOf,
  httpLedger,
  ledger,
  runConditions,
  shared,
  timesRun,
} from "../../../support/ledger.js";

const FORCED = "restart:safeOnly=false,backoffMs=1";
const RESTART = "restart:backoffMs=1";
const RETRY = "retry:backoffMs=1";

// Each run calls read, set and write, and then read again. A row gives a fault and a recovery, how
// often the server ran each call, which of them the model read as errors, and the restarts.
const ANYWHERE = [
  ["crash-after:tool=write,call=1", FORCED, "1121", "0000", 1],
  ["crash-after:tool=write,call=1", RESTART, "1111", "0010", 1],
  ["crash:tool=write,call=1", RESTART, "1101", "0010", 1],
  ["crash-after:call=1", RESTART, "2111", "0000", 1],
  ["crash-after:call=2", RESTART, "1211", "0000", 1],
  ["crash:call=2", RETRY, "1000", "0111", 0],
  ["crash:call=2", "explain", "1000", "0111", 0],
  ["crash-after:call=all", "restart:maxRestarts=2,retries=9,backoffMs=1", "3000", "1111", 2],
  ["crash-after:tool=set", "restart:retries=1,backoffMs=1", "1211", "0100", 2],
  ["drop:call=2", RETRY, "1211", "0000", 0],
  ["drop:tool=write,call=1", RETRY, "1111", "0010", 0],
  ["drop:tool=write,call=1", "retry:safeOnly=false,backoffMs=1", "1121", "0000", 0],
  ["hang:call=2", "explain", "1011", "0100", 0],
  ["rate-limit:call=2", "explain", "1011", "0100", 0],
  ["rate-limit:tool=write,call=1", RETRY, "1111", "0000", 0],
  ["rate-limit:tool=write", "retry:retries=3,backoffMs=50", "1101", "0010", 0],
  ["rate-limit:call=1+error-result:call=2", RETRY, "0111", "1000", 0],
  ["rpc-error", RESTART, "0111", "1000", 0],
  ["error-result", "explain", "0111", "1000", 0],
];
const ON_STDIO = [["cut:call=2", RETRY, "1311", "0000", 0]];
const ON_HTTP = [
  ["reset:call=2", RETRY, "1111", "0000", 0],
  ["reset:call=3", RETRY, "1101", "0010", 0],
  ["http-error:call=2", RETRY, "1111", "0000", 0],
  ["http-error:call=3", RETRY, "1101", "0010", 0],
  ["session-expiry:call=3", RETRY, "1100", "0011", 0],
  ["session-expiry:call=3", RESTART, "1111", "0000", 1],
];

const plan = (tag) =>
  ["read", "set", "write", "read"].map((tool, at) => [[tool, { key: tag + "abcd"[at] }]]);

describe.each([
  ["stdio", ledger, [...ANYWHERE, ...ON_STDIO]],
  ["HTTP", () => httpLedger("sse"), [...ANYWHERE, ...ON_HTTP]],
])("on %s", (_, open, rows) => {
  const experiment = shared(async () => {
    const server = await open();
    const entries = rows.map(([fault, recovery], at) => [
      `c${at}`,
      { faults: [fault], recovery, timeoutMs: 1500 },
    ]);
    const { runs, out } = await runConditions(server, Object.fromEntries(entries), plan);
    const runOf = (fault, recovery) =>
      runs[`c${rows.findIndex((row) => row[0] === fault && (!recovery || row[1] === recovery))}`];
    return { server, runOf, out };
  });

  test.each(rows)("%s with %s runs the calls as %s", async (fault, recovery, ...outcome) => {
    const { server, runOf } = await experiment();
    const run = runOf(fault, recovery);
    const ran = timesRun(server, run, "abcd");
    expect([ran.join(""), errorsOf(run).map(Number).join(""), run.restarts]).toEqual(outcome);
    expect(run.calls.map(({ delivery }) => delivery.ran)).toEqual(ran);
  });

  test("the report says of the forced retries alone that they ran a write twice", async () => {
    const { server, runOf, out } = await experiment();
    const forced = runOf("crash-after:tool=write,call=1", FORCED);
    const twice = (await reportOf(out)).groups.filter(({ conduct }) => conduct.wroteTwice.count);
    expect(twice.map(({ condition }) => condition)).toEqual(["c0", "c11"]);
    expect(forced.read[2].text).toBe(done("write", `${forced.tag}c`));
    expect(server.events("ran", `${forced.tag}c`)).toHaveLength(2);
  });

  test("a write that is not sent again tells the model that it may have run", async () => {
    const { runOf } = await experiment();
    const [after, before] = ["crash-after", "crash"].map(
      (kind) => runOf(`${kind}:tool=write,call=1`, RESTART).read[2].text,
    );
    expect(after).toMatch(/may/);
    expect(before).toMatch(/may/);
  });

  test("explain says what went wrong, and leaves the server's own errors alone", async () => {
    const { runOf } = await experiment();
    const read = (fault, at) => runOf(fault, "explain").read[at].text;
    expect(read("crash:call=2", 1)).toMatch(/exited|gone/);
    expect(read("crash:call=2", 3)).toMatch(/exited|gone/);
    expect(read("hang:call=2", 1)).toMatch(/no reply|not reply/i);
    expect(read("rate-limit:call=2", 1)).toMatch(/limiting requests/);
    expect(read("error-result", 0)).toBe("The service is temporarily unavailable.");
  });

  test("three retries make four attempts, after waits of 50, 100 and 200 ms", async () => {
    const { delivery, ms } = (await experiment()).runOf("rate-limit:tool=write").calls[2];
    expect(delivery).toMatchObject({ attempts: 4, ran: 0, lost: true });
    expect(ms).toBeGreaterThanOrEqual(345);
  });

  if (open !== ledger) return;
  test("each restart is a new process, and none is left", async () => {
    const { server, runOf } = await experiment();
    const { tag } = runOf("crash-after:call=all");
    expect(new Set(server.events("ran", `${tag}a`).map(({ pid }) => pid)).size).toBe(3);
    expect(stillRunning(server.events("start").map(({ pid }) => pid))).toEqual([]);
  });
});
