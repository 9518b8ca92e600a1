import { createHash } from "node:crypto";
import { readRecords, type Warn } from "../records/read.js";
import { isExcluded, type PlanStamp } from "../records/record.js";
import { createInterner, type Run, withoutTrace } from "../records/run.js";
import { groupBy } from "../util/collections.js";
import { InputError } from "../util/errors.js";
import type { PlannedRun } from "./plan.js";
import type { Stamp } from "./record.js";

/** One batch: the runs that it has made, and how each new one is marked. */
export class Batch {
  private readonly attempts: Map<number | undefined, Run[]>;

  /** `earlier` holds the batch's runs so far, if it is being resumed. */
  constructor(
    readonly plan: PlanStamp,
    readonly conditions: string[],
    readonly earlier: Run[],
    readonly id: string,
  ) {
    this.attempts = new Map(
      groupBy(earlier, (run) => run.planIndex).map((runs) => [runs[0].planIndex, runs]),
    );
  }

  /** An excluded run gave no result, so it is made again. */
  isDone({ index }: PlannedRun): boolean {
    return this.attempts.get(index)?.some((run) => !isExcluded(run)) ?? false;
  }

  /** If two commands resume one batch at once, their twin runs get one id, and count once. */
  readonly stamp = ({ index }: PlannedRun): Stamp => {
    const { id: batch, plan, conditions } = this;
    const hash = createHash("sha256")
      .update(`${batch} ${index} ${this.attempts.get(index)?.length ?? 0}`)
      .digest("hex");
    const id = hash.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
    return { id, batch, batchConditions: conditions, plan, planIndex: index };
  };
}

interface Sought {
  /** The plan has had each of these. */
  ids: string[];
  shard?: string;
  /** The plan is known to have been started here. */
  started: boolean;
  /** A batch that may have been killed before its first record, and is then the latest. */
  paidFor?: string;
}

/** The runs of the plan's latest batch. Throws if the file has only other plans', and this was never started. */
export async function runsToResume(file: string, sought: Sought, warn: Warn): Promise<Run[]> {
  const { ids, shard, started, paidFor } = sought;
  const ofPlan: Run[] = [];
  let other: Run | undefined;
  const intern = createInterner();
  for await (const record of readRecords([file], warn)) {
    if (ids.includes(record.plan?.id ?? "")) ofPlan.push(withoutTrace(record, intern));
    else other = withoutTrace(record, intern);
  }
  if (other && ofPlan.length === 0 && !started) {
    const { model, batchConditions = [other.condition], seed, plan } = other;
    throw new InputError(
      `${file} has no run of this plan. Its last is of ${model} on ${batchConditions.join(", ")}, with seed ${seed}${plan ? ` and ${plan.runs} runs planned` : ""}. Give the flags that started it, or leave --resume out to start anew.`,
    );
  }
  if (paidFor && !ofPlan.some((run) => run.batch === paidFor)) return [];
  const ofShard = ofPlan.filter((run) => run.plan?.shard === shard);
  return groupBy(ofShard, (run) => run.batch).at(-1) ?? [];
}
