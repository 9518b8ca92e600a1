// Which batch a command's runs belong to, and what it may still spend.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Target } from "../../client/targets/target.js";
import type { Suite } from "../../rig/core/suite.js";
import { Batch, runsToResume } from "../../rig/experiment/batch.js";
import { Budget, costsMoney, priceForBudget } from "../../rig/experiment/budget.js";
import { type Plan, planId, runCount } from "../../rig/experiment/plan.js";
import type { PlanStamp } from "../../rig/records/record.js";
import type { Run } from "../../rig/records/run.js";
import { SpendLog, spendLogIn } from "../../rig/records/spend-log.js";
import { distinct, sum } from "../../rig/util/collections.js";
import { warn } from "../../scripts/terminal/output.js";
import { targetOf } from "../setup/targets.js";
import type { Manner } from "./run.js";

const keyOf = ({ id, shard }: Pick<PlanStamp, "id" | "shard">): string =>
  shard ? `${id} ${shard}` : id;

/** Older records have the id of a plan with the secrets of its servers' arguments left in. */
function unconcealedPlanId(suite: Suite, design: Plan, targets: Target[]): string {
  const conditions = design.conditions.map((each) => ({
    ...each,
    path: targetOf(each, targets)?.rawSpec ?? each.path,
  }));
  return planId(suite, { ...design, conditions });
}

/** The runs to resume, and the batch that the spend log last saw `started`. */
async function findEarlier(
  file: string,
  shard: string | undefined,
  ids: [id: string, older: string],
): Promise<{ earlier: Run[]; started?: string }> {
  const log = new SpendLog(spendLogIn(dirname(file)));
  const started = log.batchOf(keyOf({ id: ids[0], shard }));
  if (!existsSync(file)) return { earlier: [], started };
  const spend = started === undefined ? undefined : log.spent().get(started);
  const paidFor = spend && spend.billedUsd + spend.unanswered.size > 0 ? started : undefined;
  const wanted = { ids, shard, started: started !== undefined, paidFor };
  return { earlier: await runsToResume(file, wanted, warn), started };
}

/** A new batch, or under `--resume` the plan's latest. Writes nothing. */
export async function findBatch(
  suite: Suite,
  design: Plan,
  file: string,
  { concurrency = 1, reuseServer = false, resume, targets = [], ...manner }: Manner,
): Promise<Batch> {
  const id = planId(suite, design);
  const shard = manner.shard && `${manner.shard.number}/${manner.shard.of}`;
  const { earlier, started } = resume
    ? await findEarlier(file, shard, [id, unconcealedPlanId(suite, design, targets)])
    : { earlier: [] };
  const plan: PlanStamp = {
    id: earlier[0]?.plan?.id ?? id,
    runs: runCount(design),
    design: design.sequential ? "sequential" : "fixed",
    margin: design.sequential?.margin,
    shard,
    concurrency,
    reuseServer,
    baselineArm: design.conditions[0]?.arm,
  };
  const conditions = distinct([
    ...(design.sources ?? []).map((source) => source.condition),
    ...design.conditions.map(({ name }) => name),
  ]);
  return new Batch(plan, conditions, earlier, earlier[0]?.batch ?? started ?? randomUUID());
}

/** Gives the design with each paid model's requests noted, and held to the budget of the whole batch. */
export async function startBatch(
  suite: Suite,
  design: Plan,
  file: string,
  manner: Manner,
): Promise<{ ledger: Batch; design: Plan }> {
  const { budget: limit, resume: resumed = false } = manner;
  const found = await findBatch(suite, design, file, manner);
  if (limit !== undefined) design.subjects.forEach(priceForBudget);
  else if (!design.subjects.some(costsMoney)) return { ledger: found, design };
  const { plan, conditions, earlier } = found;
  const log = new SpendLog(spendLogIn(dirname(file)));
  const recordedUsd = sum(earlier.map((run) => run.costUsd ?? 0));
  log.start({ plan: keyOf(plan), batch: found.batch, resumed, recordedUsd });
  // Two commands may have found nothing to resume at once. Both go on with the first one's batch.
  const batch = (resumed && earlier.length === 0 && log.batchOf(keyOf(plan))) || found.batch;
  const budget = new Budget(log, batch, limit);
  return {
    ledger: new Batch(plan, conditions, earlier, batch),
    design: { ...design, subjects: design.subjects.map((subject) => budget.guard(subject)) },
  };
}
