import { stringify } from "csv-stringify/sync";
import type { Report } from "../../analysis/analyse.js";
import { faultsOf, labelOf } from "../../analysis/labels.js";
import { AMOUNT_NAMES } from "../../analysis/metrics.js";
import { distinct } from "../../util/collections.js";
import { printable } from "../../util/text.js";
import type { ReportFormat } from "./format.js";

const COLUMNS = [
  ...[
    "suite",
    "condition",
    "variant",
    "model",
    "servedModel",
    "effort",
    "n",
    "correct",
    "excluded",
  ],
  ...["turns", "toolCalls", "toolErrors", "peakContext", "costUsd", "uncachedCostUsd", "msPerCall"],
  ...["medianCallMs", "restarts", "faults", "faultFired", "stops", "tasks"],
];

const RESULT = ["difference", "low", "high", "verdict"];

const VERDICT_COLUMNS = [
  ...["baseline", ...RESULT].map((name) => ({ key: ["comparison", name], header: name })),
  ...AMOUNT_NAMES.flatMap((metric) =>
    RESULT.map((name) => ({
      key: ["comparison", "metrics", metric, name],
      header: `${metric}.${name}`,
    })),
  ),
];

const nested = (...key: string[]): { key: string[]; header: string } => ({
  key,
  header: key.join("."),
});

const FAULT_COLUMNS = [
  { key: ["resolvedCondition", "recovery", "kind"], header: "recovery" },
  ...["low", "high"].map((end) => nested("accuracy", end)),
  ...[
    "recovered",
    "gaveUp",
    "answeredWithoutData",
    "unfinished",
    "repeatedCall",
    "wroteTwice",
    "mayHaveWrittenTwice",
    "mentionsFailure",
  ].flatMap((name) => [nested("conduct", name, "count"), nested("conduct", name, "of")]),
  nested("conduct", "wastedCalls"),
];

/** One row for each group. An unknown value is an empty cell, and no cell can start a formula. */
function csvReport({ sections }: Report): string {
  const groups = sections.flatMap(({ groups, comparisons }) =>
    groups.map((group) => ({
      ...group,
      comparison: comparisons.find((each) => labelOf(each) === labelOf(group)),
    })),
  );
  const checks = distinct(groups.flatMap((group) => Object.keys(group.checks)));
  const rows = groups.map((group) => ({
    ...group,
    faults: faultsOf(group),
    faultFired: group.faultFired?.count,
    stops: Object.entries(group.stops)
      .map(([stop, count]) => `${stop} ${count}`)
      .join("; "),
    tasks: group.tasks.length,
  }));
  const checkColumns = checks.flatMap((name) => [
    { key: ["checks", name, "count"], header: name },
    { key: ["checks", name, "of"], header: `${name}Of` },
  ]);
  const columns = [
    ...COLUMNS.map((key) => ({ key })),
    ...checkColumns,
    { key: "tokens" },
    ...VERDICT_COLUMNS,
    ...FAULT_COLUMNS,
    ...["arm", "subset", "repairs"].map((key) => ({ key })),
    ...distinct(groups.flatMap((group) => Object.keys(group.bars))).flatMap((name) =>
      ["count", "of"].map((part) => nested("bars", name, part)),
    ),
    { key: ["comparison", "baselineArm"], header: "baselineArm" },
    ...distinct(groups.flatMap((group) => Object.keys(group.metrics))).flatMap((name) => [
      ...["count", "of", "low", "high", "mean"].map((part) => nested("metrics", name, part)),
      { key: ["comparison", "suiteMetrics", name, "verdict"], header: `metrics.${name}.verdict` },
    ]),
    ...AMOUNT_NAMES.map((metric) => ({
      key: ["comparison", "metrics", metric, "typical"],
      header: `${metric}.typical`,
    })),
  ];
  return stringify(rows, {
    header: true,
    columns,
    escape_formulas: true,
    cast: { string: printable },
  });
}

export const format: ReportFormat = { write: csvReport, needsRuns: true, dropsWarnings: true };
