// When replays show two rows to be `identical`, and what is said when they don't.

import type { Unstable } from "../replay/noise.js";
import type { Replayed } from "../replay/replay.js";
import { describeEdit } from "../report/edit-text.js";
import { distinct, groupBy, sum } from "../util/collections.js";
import { plural, someOf } from "../util/text.js";
import type { Result } from "./judging.js";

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

const allCompared = (replayed: ReplaySummary): boolean =>
  replayed.calls > 0 &&
  replayed.diverged + replayed.unstable + replayed.unverified.length === 0 &&
  !replayed.instructionsDiffer;

/** A difference that the runs showed is never overridden: something that wasn't replayed may have made it. */
export const isIdentical = (sampled: Result["verdict"], replayed: ReplaySummary): boolean =>
  (sampled === "equivalent" || sampled === "inconclusive") && allCompared(replayed);

/** Why a row that was replayed is not `identical`. */
export function replaySentences(
  { verdict, replayed }: Result & { replayed?: ReplaySummary },
  label: string,
): string[] {
  if (!replayed || verdict === "identical") return [];
  const { runs, calls, diverged, unstable, changing, instructionsDiffer, unverified } = replayed;
  const reasons = [
    ...(diverged > 0 ? [`${diverged} of ${plural(runs, "replayed run")} diverged`] : []),
    ...(instructionsDiffer
      ? ["the servers' instructions differ, and hosts hand those to the model"]
      : []),
    ...(calls === 0 && diverged === 0 ? ["its runs made no call to compare"] : []),
  ];
  const shown = someOf(
    changing.map((each) => `${each.tool} ${describeEdit({ kind: "changed", ...each })}`),
    3,
  );
  const values = `${plural(unstable, "changing value")}, which could not be compared: ${shown}`;
  const said =
    reasons.length > 0
      ? [
          `${label} is not identical: ${reasons.join(", and ")}.`,
          ...(unstable ? [`It has ${values}.`] : []),
        ]
      : unstable > 0
        ? [`In replay, ${label} is the same apart from ${values}.`]
        : [];
  if (unverified.length > 0)
    said.push(`The model read ${someOf(unverified)}, whose recorded value could not be compared.`);
  if (allCompared(replayed))
    said.push(
      `In replay, ${label} gave the same bytes on ${plural(calls, "call")}, so chance, timing or a state that has since changed may be the cause.`,
    );
  return said;
}
