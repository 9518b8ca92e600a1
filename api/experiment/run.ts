import { CONDITION_NAMES } from "../../client/conditions/built-in.js";
import type { Target } from "../../client/targets/target.js";
import { analyse, type Report } from "../../rig/analysis/analyse.js";
import { SpendTally } from "../../rig/analysis/spend.js";
import { titleOf } from "../../rig/core/condition.js";
import { executeRuns } from "../../rig/experiment/execute.js";
import { type Plan, planRuns, runCount, type Shard } from "../../rig/experiment/plan.js";
import type { RunContext } from "../../rig/experiment/run.js";
import type { Probe } from "../../rig/probe/format.js";
import type { RecordFile } from "../../rig/records/append.js";
import { concealRecord } from "../../rig/records/conceal.js";
import { isExcluded, missedItsFaults, type RunRecord } from "../../rig/records/record.js";
import { createInterner, withoutTrace } from "../../rig/records/run.js";
import { markdownReport } from "../../rig/report/formats/md.js";
import { concealer } from "../../rig/secrets/conceal.js";
import { distinct } from "../../rig/util/collections.js";
import { ModelError, RigFailure } from "../../rig/util/errors.js";
import { excerpt, plural } from "../../rig/util/text.js";
import { log, print, warn } from "../../scripts/terminal/output.js";
import { startBatch } from "./batch.js";
import { keptFromHashes, refuseOtherServers, serverValuesOf } from "./resume.js";
import { chunksLeft } from "./sequential.js";

export interface Manner {
  shard?: Shard;
  concurrency?: number;
  reuseServer?: boolean;
  resume?: boolean;
  budget?: number;
  margin?: number;
  targets?: Target[];
  reset?: string;
}

export function describeRun(run: RunRecord): string {
  if (isExcluded(run)) return `${run.stop}${run.error ? ` (${excerpt(run.error, 160)})` : ""}`;
  const verdict = run.correct ? "correct" : `wrong (${excerpt(run.answer, 40) || "no answer"})`;
  const unfired = missedItsFaults(run) ? ", fault not fired" : "";
  const stop =
    run.stop === "end_turn"
      ? ""
      : `, ${run.stop}${run.error ? ` (${excerpt(run.error, 160)})` : ""}`;
  const shared = run.fork ? ` (${run.fork.sharedTurns} shared)` : "";
  return `${verdict}, ${plural(run.turns, "turn")}${shared}, ${plural(run.toolCalls, "call")}${stop}${unfired}`;
}

/** Runs a design, appending each record as its run ends, then prints the report on its batch. */
export async function runAndReport(
  planned: Plan,
  context: Omit<RunContext, "stamp">,
  file: RecordFile,
  { probes = [], ...manner }: Manner & { probes?: Probe[] },
): Promise<Report> {
  const { ledger, design } = await startBatch(context.suite, planned, file.path, manner);
  const { secrets = [] } = context;
  await refuseOtherServers(ledger.earlier, planned.conditions, manner, context);
  // A server that is reused goes on with the script that it started with.
  const reused = manner.reuseServer ? planned.conditions : [];
  const atStart = new Map(reused.map((each) => [each, serverValuesOf(each, manner, secrets)]));
  const forRuns = {
    ...context,
    secrets: keptFromHashes(ledger.earlier, secrets),
    stamp: ledger.stamp,
  };
  const total = manner.shard ? [...planRuns(design, manner.shard)].length : runCount(design);
  const runs = [...ledger.earlier];
  const spent = runs.reduce((tally, run) => tally.add(run), new SpendTally());
  let made = runs.filter((run) => !isExcluded(run)).length;
  const models = distinct(design.subjects.map(({ name }) => name)).join(", ");
  log(
    `${runs.length > 0 ? `Resuming, after ${made} of` : "Starting"} ${design.sequential ? "up to " : ""}${plural(total, "run")} with ${models}.`,
  );
  const intern = createInterner();
  try {
    for (const chunk of chunksLeft(design, ledger, runs, manner)) {
      for await (const run of executeRuns(chunk, forRuns, manner.concurrency)) {
        const condition = run.resolvedCondition;
        const serverValues = atStart.get(condition) ?? serverValuesOf(condition, manner, secrets);
        const record = concealRecord({ ...run, serverValues }, secrets);
        file.append(record);
        runs.push(withoutTrace(record, intern));
        made += 1;
        const who =
          design.subjects.length > 1 ? `${[record.model, record.effort].join(" ").trim()}, ` : "";
        log(
          `[${made}/${total}] ${who}${titleOf(record.resolvedCondition)}, ${record.task}: ${describeRun(record)}. Spent: ${spent.add(record)}`,
        );
      }
    }
  } catch (error) {
    if (error instanceof RigFailure) error.message = concealer(secrets)(error.message);
    if (!(error instanceof ModelError && error.kind === "budget")) throw error;
    warn(
      `Stopped: ${error.message} To go on, pass --resume with a larger --budget. In a new experiment, a lower --max-tokens lets more of a budget be used.`,
    );
  } finally {
    log(`Kept ${made} of ${plural(total, "run")} in ${file.path}.`);
  }
  const sources = design.sources?.map((record) => withoutTrace(record, intern)) ?? [];
  const baseline = sources[0]?.condition ?? design.conditions[0]?.name;
  const report = analyse([...sources, ...runs], probes, CONDITION_NAMES, {
    baseline,
    margin: manner.margin,
  });
  if (runs.length > 0) print(markdownReport(report));
  const failed = runs.slice(ledger.earlier.length).filter((run) => run.stop === "api_error");
  if (failed.length > 0) {
    throw new RigFailure(
      `${plural(failed.length, "run")} ended in api_error. ${failed.at(-1)?.error} To make them again, pass --resume.`,
    );
  }
  return report;
}
