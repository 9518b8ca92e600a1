import { type Model, messageOf } from "../../../rig/index.js";
import { isIncident } from "./classifier.js";
import { type IndicatorMatch, type Report, scan } from "./scan.js";

export type Screening =
  | { refused: false; cleared_by: "scan_only" | "scan_and_model" }
  | { refused: true; stage: 1 | 2; indicators: IndicatorMatch[]; failure?: string };

/** Stage 2 runs only on what stage 1 has cleared, so it can only add a refusal. If it fails, it refuses. */
export async function screen(
  report: Report,
  classifier?: Model,
  signal?: AbortSignal,
): Promise<Screening> {
  const indicators = scan(report);
  if (indicators.length > 0) return { refused: true, stage: 1, indicators };
  if (!classifier) return { refused: false, cleared_by: "scan_only" };
  try {
    return (await isIncident(classifier, report, signal))
      ? { refused: true, stage: 2, indicators }
      : { refused: false, cleared_by: "scan_and_model" };
  } catch (error) {
    return { refused: true, stage: 2, indicators, failure: messageOf(error) };
  }
}
