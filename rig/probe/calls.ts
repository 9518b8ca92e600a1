import type { ToolPath } from "../core/path.js";
import { stopwatch } from "../util/clock.js";
import type { PlannedCall, ProbedCall } from "./format.js";

/** Sends the call unaltered. */
export async function send(
  path: ToolPath,
  call: PlannedCall,
  signal: AbortSignal,
): Promise<ProbedCall> {
  const elapsed = stopwatch();
  const outcome = await path.call(call.tool, call.input, signal);
  return { ...call, ...outcome, ms: elapsed() };
}
