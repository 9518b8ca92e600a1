// Which batch an experiment's runs belong to, and what it may still spend.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { Batch, runsToResume } from "../../rig/experiment/batch.js";
import { Budget, costsMoney, priceForBudget } from "../../rig/experiment/budget.js";
import { type ModelSetup, planId, runCount } from "../../rig/experiment/plan.js";
import { recordFileIn } from "../../rig/records/append.js";
import type { PlanStamp } from "../../rig/records/record.js";
import type { Run } from "../../rig/records/run.js";
import { SpendLog, spendLogIn } from "../../rig/records/spend-log.js";
import { distinct, sum } from "../../rig/util/collections.js";
import { targetOf } from "../setup/targets.js";
import type { Experiment } from "./plan.js";

const keyOf = ({ id, shard }: Pick<PlanStamp, "id" | "shard">): string =>
  shard ? `${id} ${shard}` : id;

/** Older records have the id of a plan with the secrets of its servers' arguments left in. */
function unconcealedPlanId({ suite, plan, targets }: Experiment): string {
  const conditions = plan.conditions.map((each) => ({
    ...each,
    path: targetOf(each, targets)?.rawSpec ?? each.path,
  }));
  return planId(suite, { ...plan, conditions });
}

/** The runs to resume, and the batch that the spend log last saw `started`. */
async function findEarlier(
  experiment: Experiment,
  { id, shard }: Pick<PlanStamp, "id" | "shard">,
): Promise<{ earlier: Run[]; started?: string }> {
  const { out, resume, warn } = experiment.settings;
  if (!out || !resume) return { earlier: [] };
  const log = new SpendLog(spendLogIn(out));
  const started = log.batchOf(keyOf({ id, shard }));
  if (!existsSync(recordFileIn(out))) return { earlier: [], started };
  const spend = started === undefined ? undefined : log.spent().get(started);
  const paidFor = spend && spend.billedUsd + spend.unanswered.size > 0 ? started : undefined;
  const ids = [id, unconcealedPlanId(experiment)];
  const wanted = { ids, shard, started: started !== undefined, paidFor };
  return { earlier: await runsToResume(recordFileIn(out), wanted, warn), started };
}

/** A new batch, or under `--resume` the plan's latest. Writes nothing. */
export async function findBatch(experiment: Experiment): Promise<Batch> {
  const { suite, plan, settings } = experiment;
  const id = planId(suite, plan);
  const shard = settings.shard && `${settings.shard.number}/${settings.shard.of}`;
  const { earlier, started } = await findEarlier(experiment, { id, shard });
  const stamp: PlanStamp = {
    id: earlier[0]?.plan?.id ?? id,
    runs: runCount(plan),
    design: plan.sequential ? "sequential" : "fixed",
    margin: plan.sequential?.margin,
    shard,
    concurrency: settings.concurrency ?? 1,
    reuseServer: settings.reuseServer ?? false,
    baselineArm: plan.conditions[0]?.arm,
  };
  const conditions = distinct([
    ...(plan.parents ?? []).map((parent) => parent.condition),
    ...plan.conditions.map(({ name }) => name),
  ]);
  if (settings.budget !== undefined) plan.models.forEach(priceForBudget);
  return new Batch(stamp, conditions, earlier, earlier[0]?.batch ?? started ?? randomUUID());
}

/** Gives the plan's models with each paid request noted, and held to the budget of the whole batch. */
export async function startBatch(
  experiment: Experiment,
): Promise<{ batch: Batch; models: ModelSetup[] }> {
  const { budget: limit, resume: resumed = false, out } = experiment.settings;
  const { models } = experiment.plan;
  const found = await findBatch(experiment);
  if (limit === undefined && !models.some(costsMoney)) return { batch: found, models };
  const { plan, conditions, earlier } = found;
  const log = new SpendLog(out && spendLogIn(out));
  const recordedUsd = sum(earlier.map((run) => run.costUsd ?? 0));
  log.start({ plan: keyOf(plan), batch: found.id, resumed, recordedUsd });
  // Two commands may have found nothing to resume at once. Both go on with the first one's batch.
  const id = (resumed && earlier.length === 0 && log.batchOf(keyOf(plan))) || found.id;
  const budget = new Budget(log, id, limit);
  return {
    batch: new Batch(plan, conditions, earlier, id),
    models: models.map((model) => budget.guard(model)),
  };
}
