import type { DriftComparison, DriftReport, DriftStep } from "../../drift/results.js";
import { type ActionCount, isTested, movedMost } from "../../drift/test.js";
import { compact, groupBy, sum } from "../../util/collections.js";
import { excerpt, plural, someOf, usd } from "../../util/text.js";
import { decimal, heading, NONE, notes, type Part, table } from "../document.js";
import { explanationParts, figure } from "./drift-causes.js";

const STEPS_SHOWN = 5;
const ACTIONS_SHOWN = 3;

export const WHAT_MOVED = {
  tools: "chooses other tools",
  keys: "passes other arguments",
  values: "gives its arguments other values",
};

export function answerOf(comparison: DriftComparison): string {
  const { condition, baseline, verdict, level, steps, margin, unfinished } = comparison;
  const lead = `${condition} against ${baseline}: ${verdict}.`;
  if (verdict === "changed") return `${lead} With ${condition}, the model ${WHAT_MOVED[level]}.`;
  if (steps.every(({ same }) => same))
    return `${lead} At each of ${plural(steps.length, "step")} both sides would send the same bytes, so the model was not asked. --sample-all asks it anyway.`;
  if (verdict === "unchanged")
    return `${lead} At these steps, any change in what the model does is under the margin of ${figure(margin)}.`;
  if (unfinished > 0) return `${lead} The test is not finished.`;
  return `${lead} No change was shown, and one over the margin of ${figure(margin)} was not ruled out.`;
}

/** If not, the distance of 0 rests on nothing. */
const isMeasured = ({ steps, dropped }: DriftComparison): boolean => dropped < steps.length;

export const distanceText = (each: DriftComparison): string =>
  isMeasured(each)
    ? `${figure(each.distance)} (${figure(each.low)} to ${figure(each.high)})`
    : NONE;

export function factsOf(comparison: DriftComparison): string {
  const { p, requests, steps, dropped, model, effort } = comparison;
  if (!isMeasured(comparison)) return "No step has enough samples for a distance.";
  const compared = `${dropped > 0 ? `${steps.length - dropped} of ` : ""}${plural(steps.length, "step")}`;
  const same = steps.filter((step) => step.same).length;
  const free =
    same > 0
      ? ` At ${same} of the steps both sides would send the same bytes, which counts as 0.`
      : "";
  return `Distance ${distanceText(comparison)}, p ${p < 0.001 ? "< 0.001" : `= ${decimal(p, 3)}`}, from ${compared} and ${plural(requests, "request")} to ${model}${effort ? ` at effort ${effort}` : ""}. 0 means that the sides act alike, and 1 that they never do.${comparison.distance < 0 ? " Chance can put it below 0." : ""}${free}`;
}

function actionsText(counts: ActionCount[]): string {
  const total = sum(counts.map(({ count }) => count));
  const shown = counts
    .slice(0, ACTIONS_SHOWN)
    .map(({ action, count }) => `${excerpt(action, 120)} ${count} of ${total}`);
  const rest = counts.length - ACTIONS_SHOWN;
  return compact([...shown, rest > 0 && plural(rest, "other action")]).join(", ");
}

type StepParts = (comparison: DriftComparison, steps: DriftStep[]) => Part[];

const stepsInWords: StepParts = ({ baseline, condition }, steps) =>
  notes(
    ...steps.map(
      ({ task, turn, prompt, before, after }) =>
        `${task}, turn ${turn}, "${excerpt(prompt, 200)}" ${baseline}: ${actionsText(before)}. ${condition}: ${actionsText(after)}.`,
    ),
  );

export const stepsInTable: StepParts = ({ baseline, condition }, steps) => {
  const unasked = ({ same, dropped }: DriftStep): string | undefined =>
    same ? "the same bytes" : dropped && excerpt(dropped, 200);
  return [
    table(steps, [
      ["Task", ({ task }) => task],
      ["Turn", ({ turn }) => String(turn)],
      ["Prompt", ({ prompt }) => excerpt(prompt, 200)],
      [baseline, (step) => unasked(step) ?? actionsText(step.before)],
      [condition, (step) => unasked(step) ?? actionsText(step.after)],
      ["Distance", ({ distance }) => decimal(distance, 2)],
    ]),
  ];
};

export function caveatsOf(comparison: DriftComparison): (string | false)[] {
  const { steps, cutOff, failedRequests, uncompared, unfinished, baseline, condition } = comparison;
  const dropped = groupBy(
    steps.flatMap((step) => step.dropped ?? []),
    (reason) => excerpt(reason, 200),
  );
  const free = uncompared.map(({ tool, pointer }) => `${tool} ${pointer}`);
  return [
    ...dropped
      .slice(0, ACTIONS_SHOWN)
      .map(
        (alike) =>
          `Left out on both sides, ${plural(alike.length, "step")}: ${excerpt(alike[0], 200).replace(/\.$/, "")}. The interval allows for any change there.`,
      ),
    failedRequests > 0 &&
      `${plural(failedRequests, "request")} failed, and none counts as an action.`,
    cutOff.before + cutOff.after > 0 &&
      `Replies that were cut off at their limit: ${cutOff.before} on ${baseline}, ${cutOff.after} on ${condition}. That would end a run, so it counts as an action of its own. A larger --max-tokens shows what they were about to do.`,
    free.length > 0 &&
      `The values of ${someOf(free, 3)} seldom repeat, as with free text, so a change in them can be missed.`,
    unfinished > 0 &&
      `Samples are missing at ${plural(unfinished, "step")}. The same command with --resume asks for them.`,
  ];
}

function nextOf({
  verdict,
  movedTasks,
  needed,
  unfinished,
  withinMargin,
}: DriftComparison): string | false {
  if (verdict === "changed")
    return `${withinMargin ? "The change is real, but under the margin. " : ""}Changed is not worse. Graded runs of these tasks would tell: ${someOf(movedTasks, 10)}. Give them to wirerig experiment as --task.`;
  if (!needed || unfinished > 0) return false;
  return `With --samples ${needed.samples} there would be about an even chance of a verdict, if the true distance is the one measured. A chance difference would fade, and take more.`;
}

function comparisonParts(comparison: DriftComparison, stepParts: StepParts): Part[] {
  const { steps, verdict } = comparison;
  if (steps.every(({ same }) => same)) return notes(answerOf(comparison));
  const moved = verdict === "changed" ? movedMost(steps).slice(0, STEPS_SHOWN) : [];
  return [
    ...notes(answerOf(comparison), factsOf(comparison)),
    ...explanationParts(comparison),
    ...(moved.length > 0
      ? [...notes("The steps that moved most:"), ...stepParts(comparison, moved)]
      : []),
    ...notes(...caveatsOf(comparison), nextOf(comparison)),
  ];
}

/** A condition may be held against its own runs. */
export const baselineOf = ({ condition, baseline }: DriftComparison): string =>
  condition === baseline ? `${baseline} as recorded` : baseline;

export const namedApart = (each: DriftComparison): DriftComparison => ({
  ...each,
  baseline: baselineOf(each),
});

/** With several comparisons, their answers come first. */
export function driftParts(report: DriftReport, stepParts = stepsInWords): Part[] {
  const { skipped, requests, costUsd } = report;
  const comparisons = report.comparisons.map(namedApart);
  const tested = comparisons.filter(isTested).length;
  const overview = table(comparisons, [
    ["Condition", ({ condition }) => condition],
    ["Against", ({ baseline }) => baseline],
    ["Verdict", ({ verdict }) => verdict],
    ["Distance", distanceText],
  ]);
  return [
    ...(comparisons.length > 1 ? [overview] : []),
    ...comparisons.flatMap((each) => [
      ...(comparisons.length > 1 ? [heading(3, `${each.condition} against ${each.baseline}`)] : []),
      ...comparisonParts(each, stepParts),
    ]),
    ...notes(
      ...skipped.map(({ reason }) => reason),
      ...report.notes,
      tested > 1 && `Each p-value has Holm's correction for ${tested} comparisons.`,
      requests > 0 &&
        `In all: ${plural(requests, "request")}, ${costUsd === null ? "at an unknown cost" : usd(costUsd)}.`,
    ),
  ];
}

/** For a report that has other things in it. */
export const driftTables = (reports: DriftReport[] = []): Part[] =>
  reports.flatMap((report) => [heading(2, "Drift"), ...driftParts(report)]);

/** The steps that moved most come first. */
export function driftStepTables(comparison: DriftComparison): Part[] {
  const named = namedApart(comparison);
  const steps = named.steps.toSorted((a, b) => (b.distance ?? -2) - (a.distance ?? -2));
  return [
    heading(3, `${named.condition} against ${named.baseline}`),
    ...stepsInTable(named, steps),
  ];
}
