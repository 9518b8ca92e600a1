import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../../support/cli.js";
import { stillRunning } from "../../../support/commands-processes.js";
import { done, httpLedger, ledger } from "../../../support/ledger.js";
import { probe, textOf } from "../../../support/mock-servers.js";

const calling = (tool, input) => ["--call", `${tool}=${JSON.stringify({ key: "a", ...input })}`];
const faultsOf = (args) => probe(args, { only: "faults" });
const errorsByName = ({ probe }) =>
  Object.fromEntries(
    probe.faults.map(({ name, calls }) => [name, calls.map((call) => +call.isError).join("")]),
  );

test("with no --call it stops, and with no request for faults it makes a call once", async () => {
  const server = ledger();
  const refused = await faultsOf(server.flags);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("--call") });
  expect(server.events("received")).toEqual([]);

  const { stdout } = await cli(["probe", "--json", ...server.flags, ...calling("write")]);
  expect(JSON.parse(stdout).faults).toEqual([]);
  expect(server.events("ran")).toHaveLength(1);
});

test("a stdio server meets each kind that it can, with a call before and a call after", async () => {
  const server = ledger();
  const result = await faultsOf([...server.flags, ...calling("read"), "--timeout", "1000"]);
  expect(result.code).toBe(0);
  const { faults } = result.probe;
  const kinds = new Set(faults.map(({ condition }) => condition.faults[0].kind));
  expect([...kinds].toSorted().join(" ")).toBe(
    "crash crash-after cut delay drop duplicate empty error-result hang noise oversize " +
      "rate-limit rpc-error split tools-change",
  );
  expect(faults.filter(({ fired, status }) => !fired || status !== "ok")).toEqual([]);
  expect(errorsByName(result)).toMatchObject({
    hang: "010",
    drop: "010",
    crash: "011",
    "crash-after": "011",
    cut: "011",
    split: "000",
    "tools-change": "011",
  });
  const [before, during] = faults.find(({ name }) => name === "hang").calls;
  expect(textOf(before)).toBe(done("read", "a"));
  expect(textOf(during)).toBe("MCP error -32001: Request timed out");
  expect(during.ms).toBeGreaterThanOrEqual(995);

  const claimed = faults.flatMap(({ calls }) => calls).map(({ delivery }) => delivery.ran);
  expect(server.events("ran")).toHaveLength(claimed.reduce((sum, ran) => sum + ran));
  expect(stillRunning(server.events("start").map(({ pid }) => pid))).toEqual([]);
});

test("--fault and --recovery make a grid, even with no --only", async () => {
  const server = ledger();
  const grid = ["--fault", "crash-after", "--recovery", "none,restart,restart:safeOnly=false"];
  const { stdout } = await cli(["probe", "--json", ...server.flags, ...calling("write"), ...grid]);
  expect(errorsByName({ probe: JSON.parse(stdout) })).toEqual({
    "crash-after": "011",
    "crash-after+restart": "010",
    "crash-after+restart:safeOnly=false": "000",
  });
  // Once as a plain call, and then two, three and four times.
  expect(server.events("ran")).toHaveLength(10);
});

test("a call that fails with no fault at work is reported as that, with exit 1", async () => {
  const call = calling("read", { mishap: "refuse" });
  const result = await faultsOf([...ledger().flags, ...call, "--fault", "crash"]);
  expect(result.code).toBe(1);
  expect(result.stderr).toMatch(/read fails .* no fault .*No such entry/);
  expect(result.probe.faults).toMatchObject([{ name: "crash", status: "failed" }]);
});

test("a fault that the server's transport can't have is refused by name", async () => {
  const server = ledger();
  const result = await faultsOf([...server.flags, ...calling("write"), "--fault", "reset"]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(/reset.*stdio/) });
  expect(server.events("ran")).toEqual([]);
});

test.each([
  ["--env", "SHOP_TOKEN=hunter2-77aa", "SHOP_TOKEN", ledger],
  ["--header", "x-token: hunter2-77aa", "x-token", () => httpLedger("json")],
])("the value of %s survives a restart, and is never stored", async (flag, value, echo, open) => {
  const { flags } = await open();
  const grid = ["--fault", "crash,duplicate", "--recovery", "restart"];
  const result = await faultsOf([...flags, flag, value, ...calling("read", { echo }), ...grid]);
  const stored = readFileSync(join(result.cwd, "runs/probe.json"), "utf8");
  expect(stored + result.stdout + result.stderr).not.toContain("hunter2");
  const [crash] = result.probe.faults;
  expect(crash.restarts).toBe(1);
  expect(crash.calls.map(textOf)).toEqual(Array(3).fill(`It is [${echo}]`));
});
