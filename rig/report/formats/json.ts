import { type Report, warningsOf } from "../../analysis/analyse.js";
import type { Comparison } from "../../analysis/comparison.js";
import type { Group } from "../../analysis/group.js";
import type { Probe } from "../../probe/format.js";
import { toJson } from "../json.js";
import type { ReportFormat } from "./format.js";

/** What `--format json` prints. */
export interface ReportData {
  groups: Group[];
  comparisons: Comparison[];
  warnings: string[];
  probes: Probe[];
}

export const reportData = (report: Report): ReportData => ({
  groups: report.sections.flatMap((section) => section.groups),
  comparisons: report.sections.flatMap((section) => section.comparisons),
  warnings: [...(report.skipped ?? []), ...warningsOf(report)],
  probes: report.probes,
});

export const format: ReportFormat = { write: (report) => toJson(reportData(report)) };
