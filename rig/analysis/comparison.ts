import { type Agreement, agreementOf, firstDifferences } from "./behaviour.js";
import type { Group } from "./group.js";
import type { ReplaySummary } from "./identical.js";
import {
  accuracyResults,
  amountResults,
  onMetric,
  type Result,
  type Sample,
  sampleOf,
} from "./judging.js";
import { AMOUNT_NAMES, type Amount, methodOf } from "./metrics.js";
import type { Pool } from "./pooling.js";
import { yesOrNoMetrics } from "./suite-metrics.js";
import { countOf, type Units } from "./units.js";

/** One row against the baseline. Its own result is for accuracy. */
export interface Comparison extends Result {
  suite: string;
  model: string;
  effort: string | null;
  subset: string | null;
  condition: string;
  arm: string | null;
  variant: number | null;
  baseline: string;
  baselineArm: string | null;
  baselineVariant: number | null;
  unit: Units["unit"];
  units: number;
  unpairedTasks: number;
  design: "fixed" | "sequential";
  method: ReturnType<typeof methodOf>;
  margin: number;
  metrics: Record<Amount, Result>;
  /** The suite's own yes-or-no metrics, each over the tasks that it applies to on both sides. */
  suiteMetrics: Record<string, Result & Pick<Comparison, "unit" | "units">>;
  agreement: Agreement;
  firstDifference: ReturnType<typeof firstDifferences>;
  /** Set by `report --replay`. */
  replayed?: ReplaySummary;
}

export interface Matchup {
  pool: Pool;
  baseline: Pool;
  /** Why the two can't be compared, if they can't. */
  withheld?: string;
}

export interface Rows {
  groups: Group[];
  /** The runs behind each group, in step with them. */
  pools: Pool[];
  comparisons: Comparison[];
  /** The runs behind each comparison, in step with them. */
  matchups: Matchup[];
}

const prepare = ({ pool, baseline, withheld }: Matchup): Sample =>
  sampleOf([pool.runs, baseline.runs], withheld);

/** The results for accuracy that `compare` would give, with none of its other work. */
export const accuracyAlone = (matchups: Matchup[], margin: number): Result[] =>
  accuracyResults(matchups.map(prepare), margin, false);

/** The matchups are one family, for Holm's correction. */
export function compare(matchups: Matchup[], margin: number): Comparison[] {
  const all = matchups.map(prepare);
  const accuracy = accuracyResults(all, margin);
  const amounts = AMOUNT_NAMES.map((amount) => ({
    amount,
    results: amountResults(all, amount, margin),
  }));
  const own = yesOrNoMetrics(
    matchups.flatMap(({ pool, baseline }) => [...pool.runs, ...baseline.runs]),
  ).map((name) => {
    const scored = all.map((each) => onMetric(each, name));
    const results = accuracyResults(scored, margin);
    return {
      name,
      results: scored.map(({ units }, index) => ({
        ...(results[index] as Result),
        unit: units.unit,
        units: countOf(units),
      })),
    };
  });
  return matchups.map(({ pool, baseline }, index) => {
    const { units } = all[index] as Sample;
    const [{ suite, subset = null, model, effort, condition, arm = null }] = pool.runs;
    return {
      ...{ suite, subset, model, effort, condition, arm, variant: pool.variant },
      baseline: baseline.runs[0].condition,
      baselineArm: baseline.runs[0].arm ?? null,
      baselineVariant: baseline.variant,
      ...(accuracy[index] as Result),
      unit: units.unit,
      units: countOf(units),
      unpairedTasks: units.unpaired,
      design: units.sequential ? "sequential" : "fixed",
      method: methodOf(units),
      margin,
      metrics: Object.fromEntries(
        amounts.map(({ amount, results }) => [amount, results[index]]),
      ) as Comparison["metrics"],
      suiteMetrics: Object.fromEntries(
        own.map(({ name, results }) => [name, results[index]]),
      ) as Comparison["suiteMetrics"],
      agreement: agreementOf(units),
      firstDifference: firstDifferences(units),
    };
  });
}
