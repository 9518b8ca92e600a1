import { stoppingReason } from "../../rig/analysis/analyse.js";
import type { Batch } from "../../rig/experiment/batch.js";
import { type PlannedRun, planRuns } from "../../rig/experiment/plan.js";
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

/**
 * Cuts a plan where its verdict may be looked at: after whole tasks, or on one task after whole
 * blocks. All of a chunk ends first, since the runs that end soonest are no fair sample.
 */
function* chunksOf(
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

/** What is left to run, in the parts after which a sequential plan looks at its `runs` so far. */
export function* chunksLeft(
  { plan, settings: { shard, concurrency = 1, progress, warn } }: Experiment,
  batch: Batch,
  runs: Run[],
): Generator<PlannedRun[]> {
  const { sequential, tasks, conditions } = plan;
  const all = planRuns(plan, shard);
  for (const chunk of sequential ? chunksOf(all, tasks.length === 1, concurrency) : [[...all]]) {
    yield chunk.filter((planned) => !batch.isDone(planned));
    if (!sequential) return;
    const soFar = runs.filter(
      (run) => (run.planIndex as number) <= (chunk.at(-1)?.index as number),
    );
    const reason = stoppingReason(soFar, conditions[0]?.name as string, sequential.margin);
    if (reason) {
      const made = plural(runs.length, "run");
      if (reason === "decided") progress(`Stopped at a verdict, after ${made}.`);
      else
        warn(
          `Stopped after ${made}, as the verdict turns on the excluded runs. Mend their cause, and start the experiment anew in another folder.`,
        );
      return;
    }
    if (unfiredIn(runs, PATIENCE)) break;
  }
  const unfired = unfiredIn(runs, 1);
  warn(
    unfired
      ? `There is no verdict, as the fault of ${unfired} never fired. Move it earlier with --fault-at.`
      : "The plan ran out before a verdict. Plan more with --tasks or --n.",
  );
}
