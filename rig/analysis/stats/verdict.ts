import { holm } from "./holm.js";
import { ALPHA, bisect, type Estimate, type Estimator } from "./interval.js";

export const VERDICTS = ["identical", "equivalent", "better", "worse", "inconclusive"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const DEFAULT_MARGIN = 0.1;
const LARGEST_SCALE = 100_000;

export interface Judgement extends Estimate {
  verdict: Verdict;
  /** The interval lies inside the margin, which `better` and `worse` don't rule out. */
  withinMargin: boolean;
  holmP: number;
  /** If inconclusive: how many times this much data would settle it, if it went on alike. */
  scale?: number;
}

export interface Rules {
  margin: number;
  /** 1 if more is better, -1 if less is. */
  good: 1 | -1;
}

function verdictOf(
  { difference, low, high }: Estimate,
  holmP: number,
  { margin, good }: Rules,
): Pick<Judgement, "verdict" | "withinMargin"> {
  const withinMargin = low > -margin && high < margin;
  if ((low > 0 || high < 0) && holmP <= ALPHA)
    return { verdict: good * difference > 0 ? "better" : "worse", withinMargin };
  return { verdict: withinMargin ? "equivalent" : "inconclusive", withinMargin };
}

/** Judges several conditions against one baseline, with Holm's correction for their number. */
export function judge(estimators: Estimator[], rules: Rules, { project = true } = {}): Judgement[] {
  const estimates = estimators.map((estimator) => estimator(1));
  const adjusted = holm(estimates.map(({ p }) => p));
  return estimators.map((estimator, index) => {
    const [estimate, holmP] = [estimates[index] as Estimate, adjusted[index] as number];
    const judgement = { ...estimate, holmP, ...verdictOf(estimate, holmP, rules) };
    if (judgement.verdict !== "inconclusive" || !project) return judgement;
    const open = (logScale: number): boolean => {
      const later = estimator(Math.exp(logScale));
      return verdictOf(later, later.p * estimators.length, rules).verdict === "inconclusive";
    };
    return { ...judgement, scale: Math.exp(bisect(0, Math.log(LARGEST_SCALE), open)) };
  });
}
