import { stoppingReason } from "../../rig/analysis/analyse.js";
import type { Batch } from "../../rig/experiment/batch.js";
import { type PlannedRun, planRuns } from "../../rig/experiment/plan.js";
import { chunksOf } from "../../rig/experiment/sequential.js";
import { missedItsFaults } from "../../rig/records/record.js";
import type { Run } from "../../rig/records/run.js";
import { groupBy } from "../../rig/util/collections.js";
import { plural } from "../../rig/util/text.js";
import type { Experiment } from "./plan.js";

/** A sequential plan is given up after this many runs of a condition whose fault has never fired. */
const PATIENCE = 30;

const unfiredIn = (runs: Run[], least: number): string | undefined =>
  groupBy(runs, (run) => [run.condition, run.arm, run.model, run.effort]).find(
    (alike) => alike.length >= least && alike.every(missedItsFaults),
  )?.[0].condition;

/** What is left to run, in the parts after which a sequential plan looks at its `runs` so far. */
export function* chunksLeft(
  { plan, settings: { shard, concurrency = 1, progress, warn } }: Experiment,
  batch: Batch,
  runs: Run[],
): Generator<PlannedRun[]> {
  const { sequential, tasks, conditions } = plan;
  const all = planRuns(plan, shard);
  for (const chunk of sequential ? chunksOf(all, tasks.length === 1, concurrency) : [[...all]]) {
    const left = chunk.filter((planned) => !batch.isDone(planned));
    const soFar = (): Run[] =>
      runs.filter((run) => (run.planIndex as number) <= (chunk.at(-1)?.index as number));
    yield left;
    const reason =
      sequential && stoppingReason(soFar(), conditions[0]?.name as string, sequential.margin);
    if (reason) {
      const made = plural(runs.length, "run");
      if (reason === "decided") progress(`Stopped at a verdict, after ${made}.`);
      else
        warn(
          `Stopped after ${made}, as the verdict turns on the excluded runs. Mend their cause, and start the experiment anew in another folder.`,
        );
      return;
    }
    if (sequential && unfiredIn(runs, PATIENCE)) break;
  }
  if (!sequential) return;
  const unfired = unfiredIn(runs, 1);
  warn(
    unfired
      ? `There is no verdict, as the fault of ${unfired} never fired. Move it earlier with --fault-at.`
      : "The plan ran out before a verdict. Plan more with --tasks or --n.",
  );
}
