// What passes and what fails, for an exit status and for JUnit alike.
import type { Probe } from "../probe/format.js";
import { describeEdit, describeHarm, describeLevel } from "../report/edit-text.js";
import { intervalText } from "../report/result-text.js";
import { probeTitle } from "../report/sections/probe.js";
import { sectionTitle } from "../report/sections/runs.js";
import type { Report } from "./analyse.js";
import { baselineLabelOf } from "./comparison.js";
import { labelOf } from "./group.js";
import type { Amount } from "./metrics.js";

export const MISSED_BAR = "missed-bar";

export interface Check {
  suite: string;
  name: string;
  /** `open`: it fails nothing, but nothing was shown either. */
  status: "passed" | "failed" | "open";
  message: string;
  details?: string[];
}

export interface FailRules {
  /** Verdicts, and perhaps `MISSED_BAR`. */
  failOn: string[];
  metric?: string[];
}

/** A verdict that could not be given counts as inconclusive, and as what its excluded runs would make it. */
export function verdictChecks(
  { sections }: Report,
  { failOn, metric: metrics = ["accuracy"] }: FailRules,
): (Check & { judged: boolean })[] {
  return sections.flatMap((section) =>
    section.comparisons.flatMap((each) =>
      metrics.map((metric) => {
        const result =
          metric === "accuracy"
            ? each
            : (each.metrics[metric as Amount] ?? each.suiteMetrics[metric]);
        const verdict = result?.verdict ?? "inconclusive";
        const name = `${labelOf(each)} against ${baselineLabelOf(each)}, in ${metric}`;
        return {
          suite: sectionTitle(section),
          name,
          status:
            failOn.includes(verdict) || failOn.includes(result?.withExcluded ?? "")
              ? "failed"
              : verdict === "inconclusive"
                ? "open"
                : "passed",
          message: `${name}, with ${each.model}: ${result?.verdict ?? "no verdict"}${result?.withExcluded ? `, but ${result.withExcluded} with its excluded runs` : ""}.`,
          details: result && [
            result.withheld ??
              `95% interval: ${intervalText(result)} ${metric in each.metrics ? "percent" : "points"}`,
          ],
          judged: Boolean(result?.verdict),
        };
      }),
    ),
  );
}

export function barChecks({ sections }: Report, { failOn }: FailRules): Check[] {
  return sections.flatMap((section) =>
    section.groups.flatMap((group) =>
      Object.entries(group.bars).map(([name, { passed, caveat }]) => ({
        suite: sectionTitle(section),
        name: `${labelOf(group)}, the bar ${name}`,
        status: passed ? "passed" : failOn.includes(MISSED_BAR) ? "failed" : "open",
        message: `${labelOf(group)} ${passed ? "met" : "missed"} the bar ${name}, with ${group.model}${caveat ? `, but ${caveat}` : ""}.`,
      })),
    ),
  );
}

/** One for each path, one for each fault trial that could not be run, and one for the gate. */
export function probeChecks(probe: Probe): Check[] {
  const { paths, faults, gate } = probe;
  const suite = probeTitle(probe);
  const reached = [...paths, ...faults.filter(({ status }) => status === "failed")].map(
    ({ name, status, error }): Check => ({
      suite,
      name: `${name} can be probed`,
      status: status === "ok" ? "passed" : "failed",
      message: error ?? "",
    }),
  );
  if (!gate) return reached;
  const details = gate.differences.map((each) => {
    const place = [each.path, each.section, each.item, each.pointer].filter(Boolean).join(" ");
    const change = [describeEdit(each), describeHarm(each)].filter(Boolean).join("; ");
    return `${describeLevel(each)}: ${place}: ${change}`;
  });
  const status = gate.passed ? "passed" : "failed";
  return [
    ...reached,
    { suite, name: "The gate", status, message: gate.failures.join(" "), details },
  ];
}
