import type { Partings } from "../../analysis/behaviour.js";
import type { Comparison } from "../../analysis/comparison.js";
import { baselineLabelOf, labelOf } from "../../analysis/labels.js";
import { FEWEST_FOR_A_RATIO } from "../../analysis/metrics.js";
import { distinct } from "../../util/collections.js";
import { plural, someOf } from "../../util/text.js";
import { type Column, decimal, heading, NONE, note, type Part, table } from "../document.js";
import {
  differenceText,
  intervalText,
  needsText,
  type ResultRow,
  replaySentences,
  resultRows,
  verdictText,
} from "../result-text.js";

const baselinesOf = (comparisons: Comparison[]): string[] =>
  distinct(comparisons.map(baselineLabelOf));

function resultTable(comparisons: Comparison[]): Part {
  const rows = comparisons.flatMap(resultRows);
  const against: Column<ResultRow> = [
    "Against",
    ({ comparison, result }) => (result === comparison ? baselineLabelOf(comparison) : ""),
  ];
  return table(rows, [
    ["Condition", ({ comparison, result }) => (result === comparison ? labelOf(comparison) : "")],
    ...(baselinesOf(comparisons).length > 1 ? [against] : []),
    ["In", (row) => row.title],
    ["Difference", differenceText],
    ["95% interval", ({ result }) => intervalText(result)],
    ["Verdict", verdictText],
    ["To settle it", needsText],
  ]);
}

function partingsText({ pairs, alike, turns }: Partings): string {
  if (pairs === 0) return NONE;
  return someOf([
    ...(alike > 0 ? [`never: ${alike}`] : []),
    ...turns.map((each) => `turn ${each.turn}: ${each.pairs}`),
  ]);
}

function behaviourTable(comparisons: Comparison[]): Part {
  const listed = (tasks: string[]): string => someOf(tasks, 3) || NONE;
  return table(comparisons, [
    ["Condition", labelOf],
    ["Units", ({ unit, units }) => `${plural(units, unit)}${unit === "run" ? " a side" : ""}`],
    [
      "Tasks that agree",
      ({ agreement: { tasks, gained, lost } }) => `${tasks - gained.length - lost.length}/${tasks}`,
    ],
    ["Same answer", ({ agreement: { sameAnswer } }) => `${sameAnswer.count}/${sameAnswer.of}`],
    ["Gained", ({ agreement }) => listed(agreement.gained)],
    ["Lost", ({ agreement }) => listed(agreement.lost)],
    ["Pairs of runs first differ", ({ firstDifference }) => partingsText(firstDifference)],
    [
      "The baseline's own repeats do",
      ({ firstDifference }) => partingsText(firstDifference.baselineWithItself),
    ],
  ]);
}

function notesOn(comparisons: Comparison[], margin: number): string[] {
  const some = (test: (comparison: Comparison) => boolean, text: string): string[] =>
    comparisons.some(test) ? [text] : [];
  return [
    `The margin is ${decimal(100 * margin, 1)} points of accuracy, and that percentage of the rest.`,
    ...some(
      () => comparisons.length > 1,
      "Better and worse must also survive Holm's correction for the number of conditions.",
    ),
    ...some(
      ({ design }) => design === "sequential",
      "The design is sequential, so the intervals allow for stopping early.",
    ),
    ...some(
      ({ units }) => units < FEWEST_FOR_A_RATIO,
      `Turns, calls, tokens and cost get no verdict under ${FEWEST_FOR_A_RATIO} units.`,
    ),
    ...some(({ unpairedTasks }) => unpairedTasks > 0, "Tasks that only one side ran are left out."),
    ...some(
      ({ metrics }) => Object.values(metrics).some(({ about }) => about),
      "Verdicts on amounts are for the typical case. A rare, very long run could still move the mean.",
    ),
    ...comparisons.flatMap(replaySentences),
  ];
}

export function verdictTables(comparisons: Comparison[]): Part[] {
  const [first] = comparisons;
  if (!first) return [];
  return [
    heading(
      3,
      `Verdicts, against ${baselinesOf(comparisons).length > 1 ? first.baseline : baselineLabelOf(first)}`,
    ),
    resultTable(comparisons),
    note(notesOn(comparisons, first.margin).join(" ")),
    behaviourTable(comparisons),
  ];
}
