import { CONDITION_NAMES } from "../../client/conditions/built-in.js";
import { analyse, type Report } from "../../rig/analysis/analyse.js";
import type { Probe } from "../../rig/probe/format.js";
import { createInterner, withoutTrace } from "../../rig/records/run.js";
import { markdownReport } from "../../rig/report/formats/md.js";
import { plural } from "../../rig/util/text.js";
import type { Experiment } from "./plan.js";
import type { BatchRuns } from "./run.js";

/** The report on a batch, in which forks stand beside their parents. */
export function resultsOf(
  { plan, settings: { margin } }: Experiment,
  { earlier, added }: BatchRuns,
  probes: Probe[] = [],
): { report: Report; text: string; failures: string[] } {
  const intern = createInterner();
  const parents = plan.parents?.map((parent) => withoutTrace(parent, intern)) ?? [];
  const baseline = parents[0]?.condition ?? plan.conditions[0]?.name;
  const runs = [...earlier, ...added];
  const report = analyse([...parents, ...runs], probes, CONDITION_NAMES, { baseline, margin });
  const failed = added.filter((run) => run.stop === "api_error");
  const failure = `${plural(failed.length, "run")} ended in api_error. ${failed.at(-1)?.error} To make them again, pass --resume.`;
  return {
    report,
    text: runs.length > 0 ? markdownReport(report) : "",
    failures: failed.length > 0 ? [failure] : [],
  };
}
