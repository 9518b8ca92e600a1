import { describe, expect, test } from "vitest";
import {
  done,
  httpLedger,
  LEDGER_SUITE,
  ledger,
  oneByOne,
  runConditions,
  shared,
  timesRun,
} from "../../../support/ledger.js";

// Each run makes four writes, one to a turn, and the fault hits the second. A row gives the fault,
// how often the server ran each write, and what the model reads from the second write on.
const OK = Symbol("the server's own answer");
const TIMEOUT = /timed out/;
const RESET = /ECONNRESET/;
const REFUSED = /ECONNREFUSED/;
const ENDED = /stream ended before the reply/;
const UNKNOWN = /Unknown tool: write/;
const CLOSED = [/^MCP error -32000: Connection closed$/, /^Not connected$/, /^Not connected$/];

const EVERYWHERE = [
  ["delay:ms=200", "1111", OK],
  ["delay", "1111", TIMEOUT],
  ["hang", "1011", TIMEOUT],
  ["drop", "1111", TIMEOUT],
  ["error-result:text=Out of ink", "1011", /^Out of ink$/],
  ["rate-limit", "1011", /Rate limit exceeded/],
  ["empty", "1111", ""],
  ["oversize", "1111", (answer) => expect.stringMatching(`^${answer}[^]{100000}$`)],
  ["tools-change", "1000", UNKNOWN, UNKNOWN, UNKNOWN],
];
const ON_A_WIRE = [
  ["duplicate", "1111", OK],
  ["split:pieces=100", "1111", OK],
  ["rpc-error:code=-32050,text=No luck", "1011", /^MCP error -32050: No luck$/],
];
const ON_STDIO = [
  ["crash", "1000", ...CLOSED],
  ["crash-after", "1100", ...CLOSED],
  ["cut", "1111", TIMEOUT, TIMEOUT],
  ["noise", "1111", OK],
  ["noise:newline=false", "1111", TIMEOUT],
];
const HTTP_CRASHES = [
  ["crash", "1000", RESET, REFUSED, REFUSED],
  ["crash-after", "1100", /stream ended|fetch failed/, REFUSED, REFUSED],
];
const ON_HTTP = [
  ...HTTP_CRASHES,
  ["cut", "1111", ENDED],
  ["reset", "1011", RESET],
  ["http-error:status=502", "1011", /HTTP 502/],
  ["session-expiry", "1000", /404/, /404/, /404/],
];

const asSuite = (path) => () => {
  const server = ledger();
  const flags = ["--suite", LEDGER_SUITE];
  return { ...server, flags: [], path, args: flags, env: { LEDGER_FILE: server.file } };
};
const PATHS = {
  stdio: [ledger, [...EVERYWHERE, ...ON_A_WIRE, ...ON_STDIO]],
  "HTTP with JSON replies": [() => httpLedger("json"), [...EVERYWHERE, ...ON_A_WIRE, ...ON_HTTP]],
  "HTTP with event streams": [() => httpLedger("sse"), [...EVERYWHERE, ...ON_A_WIRE, ...ON_HTTP]],
  "mcp-http": [asSuite("mcp-http"), HTTP_CRASHES],
  direct: [asSuite("direct"), EVERYWHERE],
};

const experimentOn = Object.fromEntries(
  Object.entries(PATHS).map(([name, [open, rows]]) => [
    name,
    shared(async () => {
      const server = await open();
      const { path, args, env } = server;
      const entry = ([fault]) => {
        const faults = [`${fault}${fault.includes(":") ? "," : ":"}call=2`];
        return { path, faults, timeoutMs: path === "mcp-http" ? 10_000 : 1500 };
      };
      const conditions = Object.fromEntries(rows.map((row, index) => [`c${index}`, entry(row)]));
      const plan = oneByOne("write", "abcd");
      const { runs } = await runConditions(server, conditions, plan, args, { env });
      const runOf = (fault) => runs[`c${rows.findIndex(([each]) => each === fault)}`];
      return { server, runOf };
    }),
  ]),
);

function expected(reads, answer) {
  if (reads === OK) return { text: answer, isError: false };
  if (reads instanceof RegExp) return { text: expect.stringMatching(reads), isError: true };
  return { text: typeof reads === "function" ? reads(answer) : reads, isError: false };
}

describe.each(Object.keys(PATHS))("on %s", (path) => {
  test.each(PATHS[path][1])("%s fires, and the writes run as %s", async (fault, ran, ...reads) => {
    const { server, runOf } = await experimentOn[path]();
    const run = runOf(fault);
    const kind = fault.split(":")[0];
    expect(run.faults).toEqual([{ kind, fired: true }]);
    expect(run.read).toMatchObject(
      [..."abcd"].map((key, at) => expected(reads[at - 1] ?? OK, done("write", run.tag + key))),
    );
    expect(timesRun(server, run, "abcd").join("")).toBe(ran);
    expect(run.calls[1].delivery).toMatchObject({
      attempts: 1,
      ran: Number(ran[1]),
      faults: [kind],
      lost: reads[0] !== OK && kind !== "oversize",
      write: true,
    });
  });

  if (path === "mcp-http") return;
  test("a delay inside the timeout is waited for", async () => {
    const { runOf } = await experimentOn[path]();
    expect(runOf("delay:ms=200").calls[1].ms).toBeGreaterThanOrEqual(195);
  });
});

test.each([
  ["stdio", "duplicate", /unknown message ID/],
  ["HTTP with JSON replies", "duplicate", /unknown message ID/],
  ["HTTP with event streams", "duplicate", /unknown message ID/],
  ["stdio", "noise", /working\.\.\.$/],
  ["stdio", "noise:newline=false", /working\.\.\.\{"jsonrpc"/],
])("on %s, the client really meets the bytes of %s", async (path, fault, complaint) => {
  const { runOf } = await experimentOn[path]();
  expect(runOf(fault).transportErrors).toEqual([expect.stringMatching(complaint)]);
});

test("the reply that is glued to a cut one counts as lost too", async () => {
  const { calls } = (await experimentOn.stdio()).runOf("cut");
  expect(calls.map(({ delivery }) => delivery.lost)).toEqual([false, true, true, false]);
});

test("the record keeps the channel that each failure came by", async () => {
  const { runOf } = await experimentOn.stdio();
  const faults = ["error-result:text=Out of ink", "rate-limit", "tools-change", "hang", "crash"];
  expect(faults.map((fault) => runOf(fault).calls[1]).map((it) => [it.channel, it.code])).toEqual([
    ["result", undefined],
    ["protocol", 429],
    ["protocol", -32602],
    ["transport", -32001],
    ["transport", -32000],
  ]);
});
