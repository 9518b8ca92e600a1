import type { VNode } from "preact";
import type { DriftReport } from "../../drift/results.js";
import { compact } from "../../util/collections.js";
import { baselineOf, driftParts, driftStepTables, stepsInTable } from "../sections/drift.js";
import type { IntervalFigure } from "./data.js";
import { figureView, folded, partViews } from "./parts.js";

const CAPTION =
  "Each line is the interval for how differently the model acts at the same steps. The band is the margin.";

const driftFigure = ({ comparisons }: DriftReport): IntervalFigure => ({
  kind: "intervals",
  axis: "Distance. 0 is alike, and 1 never alike",
  margin: comparisons[0]?.margin ?? 0,
  oneSided: true,
  rows: comparisons.map((each) => {
    const { condition: label, verdict, distance: difference, low, high } = each;
    return { label, detail: `against ${baselineOf(each)}`, verdict, difference, low, high };
  }),
});

export const driftViews = (report: DriftReport): VNode[] =>
  compact([
    report.requests > 0 &&
      report.comparisons.length > 0 &&
      figureView(driftFigure(report), CAPTION),
    ...partViews(driftParts(report, stepsInTable)),
    folded("Every step", partViews(report.comparisons.flatMap(driftStepTables))),
  ]);
