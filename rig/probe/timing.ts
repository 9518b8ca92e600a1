// Times paths side by side. One that fails is dropped with a warning, and the rest go on.
import { median } from "simple-statistics";
import type { PathAccess } from "../core/condition.js";
import { type ToolPath, textOf } from "../core/path.js";
import { RigFailure } from "../util/errors.js";
import { excerpt } from "../util/text.js";
import type { PlannedCall, Timing } from "./format.js";
import type { Inspection } from "./inspect.js";
import { timeCalls } from "./latency.js";

export interface TimingAccess extends PathAccess {
  warn(message: string): void;
  progress(message: string): void;
}

class CallFailed extends Error {
  constructor(
    readonly inspection: Inspection,
    message: string,
  ) {
    super(message);
  }
}

async function tryOpen(
  { condition }: Inspection,
  { open, signal, warn }: TimingAccess,
): Promise<ToolPath | undefined> {
  signal.throwIfAborted();
  let path: ToolPath | undefined;
  try {
    path = await open(condition);
    await path.list();
    return path;
  } catch (error) {
    await path?.close();
    if (!(error instanceof RigFailure)) throw error;
    warn(`${condition.name} could not be opened again for timing. ${error.message}`);
    return undefined;
  }
}

/** The median of so many fresh starts. With none, it is the start that the path has already made. */
export async function addStartups(
  inspections: Inspection[],
  starts: number,
  access: TimingAccess,
): Promise<void> {
  const times = new Map(inspections.map((inspection) => [inspection, [] as number[]]));
  for (let start = 0; start < starts; start += 1) {
    for (const [inspection, earlier] of times) {
      const path = earlier.length === start ? await tryOpen(inspection, access) : undefined;
      if (path) earlier.push(...(await path.close()).startupMs);
    }
  }
  for (const [{ path, logs }, fresh] of times) {
    const used = fresh.length > 0 ? fresh : (logs[0]?.startupMs ?? []);
    if (used.length > 0) path.latency = { startupMs: median(used), starts: used.length };
  }
}

/** Makes one call over and over, on a fresh server for each path. */
export async function timeCall(
  inspections: Inspection[],
  { tool, input }: PlannedCall,
  budgetMs: number,
  access: TimingAccess,
): Promise<Map<Inspection, Timing>> {
  const opened = new Map<Inspection, ToolPath>();
  let culprit: CallFailed;
  try {
    for (const inspection of inspections) {
      const path = await tryOpen(inspection, access);
      if (path) opened.set(inspection, path);
    }
    if (opened.size === 0) return new Map();
    const senders = [...opened].map(([inspection, path]) => async () => {
      const { isError, content } = await path.call(tool, input, access.signal);
      // A dead server fails fast, and would look like the quickest path.
      if (isError) throw new CallFailed(inspection, textOf(content));
    });
    const timings = await timeCalls(senders, access.signal, budgetMs);
    return new Map(
      [...opened.keys()].map((inspection, index) => [inspection, timings[index] as Timing]),
    );
  } catch (error) {
    if (!(error instanceof CallFailed)) throw error;
    culprit = error;
  } finally {
    await Promise.all([...opened.values()].map((path) => path.close()));
  }
  access.warn(
    `${tool} failed on ${culprit.inspection.path.name} when it was repeated for timing: ${excerpt(culprit.message, 200)}`,
  );
  const others = [...opened.keys()].filter((inspection) => inspection !== culprit.inspection);
  return timeCall(others, { tool, input }, budgetMs, access);
}
