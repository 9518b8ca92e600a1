// The report's formats. Those with a library of their own are loaded on demand.

import { dirname } from "node:path";
import type { Report } from "../../analysis/analyse.js";
import {
  barChecks,
  type FailRules,
  MISSED_BAR,
  probeChecks,
  verdictChecks,
} from "../../analysis/checks.js";
import { readRecords } from "../../records/read.js";
import { prepareFolder, replaceFile } from "../../util/files.js";
import { commentReport } from "./comment.js";
import { jsonReport, markdownReport } from "./md.js";

export interface Sources extends Partial<FailRules> {
  /** Where the report's runs are, for their traces. */
  recordFiles?: string[];
}

async function html(report: Report, { recordFiles = [] }: Sources): Promise<string> {
  const { htmlReport } = await import("../html/page.js");
  // Whatever is skipped was warned of on the first reading.
  return htmlReport(
    report,
    readRecords(recordFiles, () => {}),
  );
}

async function junit(
  report: Report,
  { failOn = ["worse", MISSED_BAR], metric }: Sources,
): Promise<string> {
  const { junitReport } = await import("./junit.js");
  return junitReport([
    ...report.probes.flatMap(probeChecks),
    ...verdictChecks(report, { failOn, metric }),
    ...barChecks(report, { failOn }),
  ]);
}

export const FORMATS = {
  md: markdownReport,
  csv: async (report) => (await import("./csv.js")).csvReport(report),
  json: jsonReport,
  html,
  junit,
  comment: commentReport,
} satisfies Record<string, (report: Report, sources: Sources) => string | Promise<string>>;

export type Format = keyof typeof FORMATS;

export async function saveReport(file: string, text: string): Promise<void> {
  prepareFolder(dirname(file));
  await replaceFile(file, text);
}
