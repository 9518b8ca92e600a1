import type { DriftComparison, DriftReport } from "../../drift/results.js";
import { plural, usd } from "../../util/text.js";
import { baselineOf, WHAT_MOVED } from "../sections/drift.js";
import { causeText } from "../sections/drift-causes.js";
import { type Answer, answerFrom, type Sentence } from "./sentences.js";

function driftSentence(comparison: DriftComparison): Sentence {
  const { condition, verdict, level, steps, withinMargin, unfinished } = comparison;
  const baseline = baselineOf(comparison);
  if (verdict === "changed")
    return [
      "caution",
      `The model acts differently on ${condition} than on ${baseline}: it ${WHAT_MOVED[level]}${withinMargin ? ", though by less than the margin" : ""}.`,
    ];
  if (steps.every(({ same }) => same))
    return [
      "good",
      `${condition} would send the model the same bytes as ${baseline} at each of ${plural(steps.length, "step")}, so the model was not asked.`,
    ];
  if (verdict === "unchanged")
    return [
      "good",
      `The model acts alike on ${condition} and ${baseline} at these steps, to within the margin.`,
    ];
  return [
    "caution",
    `These samples can't tell if the model acts differently on ${condition} than on ${baseline}${unfinished > 0 ? ", as the test is not finished" : ""}.`,
  ];
}

function driftSentences(comparison: DriftComparison): Sentence[] {
  const cause = causeText(comparison);
  return cause ? [driftSentence(comparison), ["caution", cause]] : [driftSentence(comparison)];
}

function afterDrift({ comparisons }: DriftReport): string | undefined {
  if (comparisons.some(({ unfinished }) => unfinished > 0))
    return "run the same command with --resume.";
  if (comparisons.some(({ unfinishedSearch }) => unfinishedSearch))
    return "run the same command with --explain --resume.";
  const changed = comparisons.find(({ verdict }) => verdict === "changed");
  if (changed)
    return `changed is not worse. To see if it is, run wirerig experiment --task ${changed.movedTasks.slice(0, 10).join(",")}`;
  const needed = comparisons.find((each) => each.needed)?.needed;
  return needed
    ? `run it again with --samples ${needed.samples} or more. That many give about an even chance of a verdict.`
    : undefined;
}

export function driftAnswer(report: DriftReport): Answer {
  const { comparisons, skipped, requests, costUsd } = report;
  const isSearched = comparisons.some(
    (each) => each.explanation?.requests || each.unfinishedSearch,
  );
  const rank = ({ verdict }: DriftComparison): number =>
    ["changed", "inconclusive", "unchanged"].indexOf(verdict);
  return answerFrom(
    [
      ...comparisons.toSorted((a, b) => rank(a) - rank(b)).flatMap(driftSentences),
      ...skipped.map(({ reason }): Sentence => ["caution", reason]),
    ],
    {
      cost:
        requests > 0
          ? `The test${isSearched ? " and the search for its cause" : ""} took ${plural(requests, "request")}${costUsd ? `, and cost ${usd(costUsd)}` : ""}.`
          : undefined,
      next: afterDrift(report),
    },
  );
}
