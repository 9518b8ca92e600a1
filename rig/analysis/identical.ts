// When replays show two rows to be `identical`.

import type { Unstable } from "../replay/noise.js";
import type { Replayed } from "../replay/replay.js";
import { distinct, groupBy, sum } from "../util/collections.js";
import type { Result } from "./results.js";

const MOST_SHOWN = 20;

export interface ReplaySummary {
  runs: number;
  calls: number;
  diverged: number;
  /** Values that change with no change of path, and so were not compared. */
  unstable: number;
  /** One of them for each place. `before` is the baseline's. */
  changing: Pick<Unstable, "tool" | "pointer" | "before" | "after">[];
  instructionsDiffer: boolean;
  /** Secrets that the model read, and that could not be compared with today's. */
  unverified: string[];
}

/** `ours` are the condition's runs down the baseline's path, and `theirs` the reverse. */
export function summariseReplays(ours: Replayed[], theirs: Replayed[]): ReplaySummary {
  const all = [...theirs, ...ours];
  const unstable = [
    ...theirs.flatMap((each) => each.unstable),
    ...ours
      .flatMap((each) => each.unstable)
      .map((each) => ({ ...each, before: each.after, after: each.before })),
  ];
  return {
    runs: all.length,
    calls: sum(all.map(({ calls }) => calls)),
    diverged: all.filter(({ divergence }) => divergence).length,
    unstable: unstable.length,
    changing: groupBy(unstable, ({ tool, pointer }) => [tool, pointer])
      .slice(0, MOST_SHOWN)
      .map(([{ tool, pointer, before, after }]) => ({ tool, pointer, before, after })),
    instructionsDiffer: all.some((each) => each.instructionsDiffer),
    unverified: distinct(all.flatMap((each) => each.unverified ?? [])),
  };
}

export const allCompared = (replayed: ReplaySummary): boolean =>
  replayed.calls > 0 &&
  replayed.diverged + replayed.unstable + replayed.unverified.length === 0 &&
  !replayed.instructionsDiffer;

/** A difference that the runs showed is never overridden: something that wasn't replayed may have made it. */
export const isIdentical = (sampled: Result["verdict"], replayed: ReplaySummary): boolean =>
  (sampled === "equivalent" || sampled === "inconclusive") && allCompared(replayed);
