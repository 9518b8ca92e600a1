// A whole report as Markdown or JSON. Apart from those two writers, so that a probe loads no statistics.

import { type Report, warningsOf } from "../../analysis/analyse.js";
import { note } from "../document.js";
import { toJson } from "../json.js";
import { toMarkdown } from "../markdown.js";
import { probeTables } from "../sections/probe.js";
import { runTables } from "../sections/runs.js";

export function markdownReport({ sections, probes, skipped = [] }: Report): string {
  const warnings = skipped.map((warning) => note(`Warning: ${warning}`));
  return toMarkdown([...warnings, ...probes.flatMap(probeTables), ...sections.flatMap(runTables)]);
}

export function jsonReport(report: Report): string {
  const groups = report.sections.flatMap((section) => section.groups);
  return toJson({
    groups,
    comparisons: report.sections.flatMap((section) => section.comparisons),
    warnings: [...(report.skipped ?? []), ...warningsOf(report)],
    probes: report.probes,
  });
}
