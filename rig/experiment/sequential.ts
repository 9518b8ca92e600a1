import type { PlannedRun } from "./plan.js";

/**
 * Cuts a plan where its verdict may be looked at: after whole tasks, or on one task after whole
 * blocks. All of a chunk ends first, since the runs that end soonest are no fair sample.
 */
export function* chunksOf(
  plan: Iterable<PlannedRun>,
  oneTask: boolean,
  leastRuns: number,
): Generator<PlannedRun[]> {
  let chunk: PlannedRun[] = [];
  for (const planned of plan) {
    const last = chunk.at(-1);
    const newUnit = oneTask ? last?.repeat !== planned.repeat : last?.task !== planned.task;
    if (newUnit && chunk.length >= leastRuns) {
      yield chunk;
      chunk = [];
    }
    chunk.push(planned);
  }
  if (chunk.length > 0) yield chunk;
}
