import { type DriftReport, driftReport } from "../../rig/drift/results.js";
import { DriftBatch, readDrift } from "../../rig/drift/store.js";
import { isTested } from "../../rig/drift/test.js";
import { priceForBudget } from "../../rig/experiment/budget.js";
import { SCRIPTED } from "../../rig/models/scripted.js";
import { driftFileIn, findStored } from "../../rig/records/find.js";
import { notes } from "../../rig/report/document.js";
import { toMarkdown } from "../../rig/report/markdown.js";
import { driftParts } from "../../rig/report/sections/drift.js";
import { driftChecks } from "../../rig/report/sections/drift-checks.js";
import {
  type DriftEstimate,
  driftEstimateParts,
} from "../../rig/report/sections/drift-estimate.js";
import { compact, distinct, sum } from "../../rig/util/collections.js";
import { InputError, pickName, RigFailure } from "../../rig/util/errors.js";
import { prepareFolder } from "../../rig/util/files.js";
import { asJson } from "../../rig/util/json.js";
import { withOptions } from "../options/parse.js";
import { choose, namesSides, noScripted } from "./choose.js";
import { askerFor, isLocalGguf } from "./model.js";
import { type DriftOptions, type DriftSettings, driftShape } from "./options.js";
import { prepare } from "./prepare.js";
import { batchToResume, isFinished, refuseChangedSides } from "./resume.js";
import { runBatch, workOf } from "./run.js";

export type { DriftOptions };

export interface DriftResult extends DriftReport {
  /** Those that `onWarning` got, such as that the budget ran out. */
  warnings: string[];
  /** Under `failOn`: why the command would exit 1. */
  failures?: string[];
  /** What the command prints. */
  text: string;
  /** Only for `dryRun`. */
  estimate?: DriftEstimate;
}

function resultOf(batches: DriftBatch[], { failOn, margin, warnings }: DriftSettings): DriftResult {
  for (const batch of batches) batch.plan = { ...batch.plan, margin: margin ?? batch.plan.margin };
  const reports = batches.map(driftReport);
  const comparisons = reports.flatMap((each) => each.comparisons);
  const skipped = reports.flatMap((each) => each.skipped);
  const costs = reports.map(({ costUsd }) => costUsd);
  const failures = driftChecks(reports, failOn ?? [])
    .filter(({ status }) => status === "failed")
    .map(({ message }) => message);
  return asJson({
    ...{ comparisons, skipped, notes: distinct(reports.flatMap((each) => each.notes)) },
    requests: sum(reports.map(({ requests }) => requests)),
    costUsd: costs.includes(null) ? null : sum(costs as number[]),
    warnings,
    ...(failOn && { failures }),
    text: toMarkdown(reports.flatMap((each) => driftParts(each))),
  });
}

const ASKING_OPTIONS = [
  ...["model", "provider", "baseUrl", "effort", "maxTokens", "steps", "samples", "seed"],
  ...["budget", "explain", "resume", "dryRun"],
] as const;

/** Those that are stored, if nothing in the options says what to ask or how. */
async function batchesToShow(settings: DriftSettings): Promise<DriftBatch[]> {
  const { from, out, baseline, warn } = settings;
  const isGiven = (option: string): boolean =>
    (settings[option as keyof DriftSettings] ?? false) !== false;
  if (namesSides(settings) || ASKING_OPTIONS.some(isGiven)) return [];
  const files = [...(out ? [driftFileIn(out)] : []), ...findStored(from).driftFiles];
  const batches = await readDrift(files, warn);
  return batches.filter(({ plan }) => !baseline || plan.sides[0] === baseline);
}

/** If every request for a side failed, that is a failure of the API, and no verdict. */
function refuseAllFailed({ comparisons }: DriftResult): void {
  for (const { condition, steps, failedRequests } of comparisons) {
    if (failedRequests === 0 || isTested({ steps })) continue;
    const reasons = distinct(steps.flatMap(({ dropped }) => dropped ?? []));
    throw new RigFailure(`No step of ${condition} could be sampled. ${reasons[0]}`);
  }
}

export function drift(options: DriftOptions): Promise<DriftResult> {
  return withOptions(driftShape, options, async (settings) => {
    const { out, resume, dryRun, explain } = settings;
    if (settings.model === SCRIPTED) throw noScripted();
    for (const name of settings.failOn ?? [])
      pickName("verdict", name, ["changed", "inconclusive"]);
    const stored = await batchesToShow(settings);
    if (stored.length > 0) {
      const dates = distinct(stored.map(({ plan }) => plan.startedAt.slice(0, 10)));
      settings.progress(
        `This is from the samples stored on ${dates.join(" and ")}, and nothing was asked now. To test again, name the sides or the --model.`,
      );
      return resultOf(stored, settings);
    }
    const chosen = await choose(settings);
    if (explain && chosen.baselineAgent)
      throw new InputError(
        "--explain edits the definitions, and an agent's requests are never changed. Leave it out: `wirerig replay` shows where the agents' requests differ.",
      );
    const earlier = resume ? await batchToResume(chosen, settings) : undefined;
    if (out && !dryRun) prepareFolder(out);

    const prepared = await prepare(chosen, settings);
    if (earlier) refuseChangedSides(earlier.plan, prepared.plan);
    if (earlier && !dryRun && isFinished(earlier, settings)) return resultOf([earlier], settings);
    const work = workOf(prepared);
    const questions = work.flat().map(({ question }) => question);
    const [first] = prepared.questions.flat();
    const model = { ...chosen.model, model: chosen.model.model ?? first?.relay?.model };
    const asker = await askerFor(
      questions.length > 0 ? chosen : { ...chosen, model },
      questions,
      settings,
    );
    const { setup } = asker;
    if (settings.budget !== undefined && work.length > 0) priceForBudget(setup);
    const inBlocks =
      work.length > 0 &&
      isLocalGguf(setup) &&
      `By its name and address, ${setup.name} is a GGUF file served on this machine, so each side's samples of a step were asked for in a row, and not in turns.`;
    const plan = {
      ...prepared.plan,
      ...{ model: setup.name, effort: setup.effort },
      notes: compact([...prepared.plan.notes, inBlocks]),
    };
    const batch = earlier ?? new DriftBatch(plan, out && driftFileIn(out));
    if (dryRun) {
      const { estimateOf } = await import("./dry-run.js");
      const estimate = await estimateOf(work, { batch, prepared, setup }, explain);
      const reasons = notes(...plan.skipped.map(({ reason }) => reason));
      const text = toMarkdown([...driftEstimateParts(estimate), ...reasons]);
      return { ...resultOf([], settings), skipped: plan.skipped, estimate, text };
    }
    batch.add({ ...batch.plan, margin: settings.margin ?? batch.plan.margin });
    await runBatch(batch, prepared, asker, settings);
    const result = resultOf([batch], settings);
    refuseAllFailed(result);
    return result;
  });
}
