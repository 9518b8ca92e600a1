import type { Run } from "../records/run.js";
import { sum } from "../util/collections.js";
import { wilson } from "./stats/wilson.js";
import { byTask, independent, meanOf } from "./units.js";

export interface Share {
  count: number;
  of: number;
}

/** With the 95% interval of `rate`, which over several tasks is the mean of theirs. */
export interface Rate extends Share {
  rate: number;
  low: number;
  high: number;
}

export const shareOf = (runs: Run[], test: (run: Run) => boolean | undefined): Share => ({
  count: runs.filter(test).length,
  of: runs.length,
});

/** Wilson's interval. With several tasks each counts as one trial, as its repeats say little of others. */
export function rateOf(runs: Run[], test: (run: Run) => boolean): Rate | null {
  if (runs.length === 0) return null;
  const tasks = byTask(independent(runs));
  const units = tasks.length > 1 ? tasks : tasks.flat().map((run) => [run]);
  const correct = sum(units.map((some) => meanOf(some, (run) => Number(test(run)))));
  const [low, high] = wilson({ correct, n: units.length });
  return { ...shareOf(runs, test), rate: correct / units.length, low, high };
}
