import { execFile } from "node:child_process";
import { join } from "node:path";
import { loopAgent } from "../../client/agents/loop.js";
import { CONDITIONS } from "../../client/conditions/built-in.js";
import { openMcpPath } from "../../client/paths/mcp.js";
import { pathsTo } from "../../client/paths/open.js";
import { performRun } from "../../rig/experiment/run.js";
import { loadPrices } from "../../rig/models/prices.js";
import { scriptedModel } from "../../rig/models/scripted.js";
import { fleet } from "../../suites/fleet/index.js";
import { ROOT } from "./cli.js";

export const never = new AbortController().signal;

export const condition = (name) => CONDITIONS.find((each) => each.name === name);

export const ODD_SERVER = join(ROOT, "test/fixtures/odd-server.js");

/** Opens the hand-written server in test/fixtures, which uses no SDK. */
export const openOdd = (mode, changes = {}) =>
  openMcpPath(
    { command: process.execPath, args: [ODD_SERVER, mode] },
    { ...condition("mcp"), ...changes },
  );

export const scripted = {
  client: scriptedModel(fleet.solver),
  name: "scripted",
  effort: null,
  endpoint: null,
  maxTokens: null,
  turnCap: 40,
  prices: await loadPrices(),
};

export function scriptedContext(seed) {
  return {
    suite: fleet,
    seed,
    open: pathsTo({ suite: fleet, served: "fleet" }, seed),
    agentOn: loopAgent(fleet),
    signal: never,
    stamp: () => ({ id: crypto.randomUUID(), batch: "test" }),
  };
}

export async function scriptedRun(
  condition,
  { seed = 1, task = fleet.tasks(seed).next().value } = {},
) {
  const planned = { task, condition, repeat: 0, model: scripted };
  return (await performRun(planned, scriptedContext(seed))).record;
}

export const callsOf = (record) => record.trace.flatMap((turn) => turn.calls);

/** A process that has died but that nobody has reaped yet still answers a signal. */
export function isRunning(pid) {
  return new Promise((resolve) => {
    execFile("ps", ["-o", "stat=", "-p", String(pid)], (_, state) => {
      resolve(state.trim() !== "" && !state.trim().startsWith("Z"));
    });
  });
}
