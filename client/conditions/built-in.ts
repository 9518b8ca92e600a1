import {
  type Condition,
  type Fault,
  isBuiltIn,
  type Recovery,
  serverOf,
} from "../../rig/core/condition.js";
import type { Suite } from "../../rig/core/suite.js";

/** The SDK client's own default. */
export const DEFAULT_TIMEOUT_MS = 60_000;
export const SHORT_TIMEOUT_MS = 1500;

export const PLAIN: Omit<Condition, "name" | "path"> = {
  faults: [],
  recovery: { kind: "none" },
  timeoutMs: DEFAULT_TIMEOUT_MS,
};

export const DIRECT: Condition = { name: "direct", path: { kind: "direct" }, ...PLAIN };
export const MCP: Condition = { name: "mcp", path: { kind: "builtin", server: "mcp" }, ...PLAIN };
const raw: Condition = { name: "mcp-raw", path: { kind: "builtin", server: "raw" }, ...PLAIN };

const slow: Fault = { kind: "delay", at: { tool: "top_devices", call: 1 }, ms: 3000 };
const crash: Fault = { kind: "crash", at: { call: 6 } };
const restart: Recovery = { kind: "restart", maxRestarts: 1 };

/** The paths with nothing done to them. The first is the baseline. */
export const PLAIN_CONDITIONS: Condition[] = [DIRECT, MCP, raw];

/** The published study's seven. */
export const STUDY_CONDITIONS: Condition[] = [
  ...PLAIN_CONDITIONS,
  { ...MCP, name: "mcp-slow", faults: [slow], timeoutMs: SHORT_TIMEOUT_MS },
  { ...MCP, name: "mcp-crash", faults: [crash] },
  { ...MCP, name: "mcp-crash-explained", faults: [crash], recovery: { kind: "explain" } },
  { ...MCP, name: "mcp-crash-restart", faults: [crash], recovery: restart },
];

/** More ways to serve what `mcp` serves. */
export const OTHER_PATHS: Condition[] = [
  { ...MCP, name: "mcp-lean", path: { kind: "builtin", server: "lean" } },
  { ...MCP, name: "mcp-v2", path: { kind: "builtin", server: "v2" } },
  { ...MCP, name: "mcp-http", path: { kind: "builtin", server: "mcp", http: true } },
];

export const CONDITIONS = [...STUDY_CONDITIONS, ...OTHER_PATHS];

export const CONDITION_NAMES = CONDITIONS.map(({ name }) => name);

/** In a suite that lacks the fleet's tool, `mcp-slow` holds back the first call to any. */
export function slowOn(suite: Suite, condition: Condition): Condition {
  if (!condition.faults.includes(slow)) return condition;
  const tools = suite.createTools({ seed: 1, arm: suite.arms?.[0]?.name });
  if (tools.some(({ name }) => name === slow.at.tool)) return condition;
  const faults = condition.faults.map((each) =>
    each === slow ? { ...slow, at: { call: 1 } } : each,
  );
  return { ...condition, faults };
}

/** `base` under a new name. */
export function derived(base: Condition, name: string): Condition {
  const own = !isBuiltIn(base);
  return { ...base, name, ...(own && { server: serverOf(base) }) };
}

/** The probe's five faults. Each meets three calls in a row, so a trigger at 2 has one each side. */
export function probeFaultConditions(timeoutMs: number): Condition[] {
  const at = { call: 2 };
  const base = { ...MCP, timeoutMs };
  return [
    { ...base, name: "slow-reply", faults: [{ kind: "delay", at, ms: 2 * timeoutMs }] },
    { ...base, name: "exit-mid-call", faults: [{ kind: "crash", at }] },
    { ...base, name: "exit-and-restart", faults: [{ kind: "crash", at }], recovery: restart },
    { ...base, name: "stdout-log-line", faults: [{ kind: "noise", at: {}, text: "working...\n" }] },
    { ...base, name: "stdout-no-newline", faults: [{ kind: "noise", at: {}, text: "working..." }] },
  ];
}
