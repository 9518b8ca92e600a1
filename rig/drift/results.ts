// From stored samples to verdicts. It needs no model and no server.
import { SpendTally } from "../analysis/spend.js";
import { holm } from "../analysis/stats/holm.js";
import { compact, distinct, sum } from "../util/collections.js";
import type { Explanation } from "./explain.js";
import { actionIn, answeredAt, isCutOff } from "./sampler.js";
import { type DriftBatch, type DriftPlan, differIn, type Sample } from "./store.js";
import {
  type DriftResult,
  FEWEST_SAMPLES,
  isTested,
  type StepResult,
  type StepSamples,
  testDrift,
} from "./test.js";

export interface DriftStep extends StepResult {
  prompt: string;
  /** Why it has too few samples, if it has. */
  dropped?: string;
}

export interface DriftComparison extends Omit<DriftResult, "steps"> {
  condition: string;
  baseline: string;
  model: string;
  effort: string | null;
  /** For both sides, failed ones too. Comparisons share the baseline's. A search for causes has its own count. */
  requests: number;
  failedRequests: number;
  /** Replies that reached the limit on their length, on each side. */
  cutOff: { before: number; after: number };
  /** Steps that `resume` would ask for. */
  unfinished: number;
  steps: DriftStep[];
  /** Only after a search for them. */
  causes?: Explanation["causes"];
  explanation?: Explanation;
  /** A search for causes was stopped after so many requests. `resume` goes on with it. */
  unfinishedSearch?: { requests: number };
  /** It has changed, and a search for causes that has not begun has definitions to try. */
  canExplain?: true;
}

/** What one command found. */
export interface DriftReport extends Pick<DriftPlan, "skipped" | "notes"> {
  comparisons: DriftComparison[];
  /** All that were made, each counted once. */
  requests: number;
  /** Null if a reply's price is unknown. */
  costUsd: number | null;
}

const isAsked = ({ same, missing }: DriftPlan["steps"][number]["sides"][number] = {}): boolean =>
  !same && missing === undefined;

/** The baseline and the other sides that differ from it at this step. Empty if none does. */
export function sidesToAsk({ sides }: DriftPlan["steps"][number]): number[] {
  const others = [...sides.keys()].filter((side) => side > 0 && isAsked(sides[side]));
  return others.length > 0 ? [0, ...others] : [];
}

/** The baseline's and one side's, equally many: a sample that one lacks is dropped from the other. */
function pairAt(batch: DriftBatch, step: number, side: number): [Sample[], Sample[]] {
  if (!isAsked(batch.plan.steps[step]?.sides[side])) return [[], []];
  const [before = [], after = []] = [0, side].map((each) =>
    answeredAt(batch, { step, side: each }),
  );
  const size = Math.min(before.length, after.length, batch.plan.samples);
  return [before.slice(0, size), after.slice(0, size)];
}

export const samplesOf = (batch: DriftBatch, side: number): StepSamples[] =>
  batch.plan.steps.map(({ run, task, turn, sides }, step) => {
    const [before = [], after = []] = pairAt(batch, step, side).map((some) => some.map(actionIn));
    return { run, task, turn, same: sides[side]?.same, before, after };
  });

export const actionCount = (steps: StepSamples[]): number =>
  sum(steps.map(({ before, after }) => before.length + after.length));

/** Holm's (1979) steps. Each test is made again at its own level, so its interval agrees with its p-value. */
function testAll(all: StepSamples[][], { seed, margin }: DriftPlan): DriftResult[] {
  const results = all.map((steps) => testDrift(steps, { seed, margin }));
  const tested = [...results.entries()]
    .filter(([, result]) => isTested(result))
    .sort(([, a], [, b]) => a.p - b.p);
  const adjusted = holm(tested.map(([, { p }]) => p));
  let comparisons = tested.length;
  for (const [rank, [index, alone]] of tested.entries()) {
    const steps = all[index] as StepSamples[];
    const result = comparisons > 1 ? testDrift(steps, { seed, margin, comparisons }) : alone;
    results[index] = { ...result, p: adjusted[rank] as number };
    if (result.verdict === "changed") comparisons -= 1;
  }
  return results;
}

/** Two replies that were both cut off count as one action, though they may have been about to differ. */
function allowingForCutOff(result: DriftResult, pairs: [Sample[], Sample[]][]): DriftResult {
  const share = (some: Sample[]): number => some.filter(isCutOff).length / (some.length || 1);
  const hidden = sum(pairs.map(([before, after]) => share(before) * share(after))) / pairs.length;
  if (hidden === 0) return result;
  const high = Math.min(1, result.high + hidden);
  if (high < result.margin) return { ...result, high };
  const verdict = result.verdict === "changed" ? "changed" : "inconclusive";
  return { ...result, verdict, high, withinMargin: false, needed: undefined };
}

/** A search belongs to a first test of so many actions. With more, that is another test. */
export const trialName = (actions: number, trial: number | ""): string => `${actions}.${trial}`;

function searchOf(
  { plan, samples, explanations }: DriftBatch,
  side: number,
  actions: number,
  { verdict }: DriftResult,
): Pick<DriftComparison, "causes" | "explanation" | "unfinishedSearch" | "canExplain"> {
  const { explanation } =
    explanations.findLast((each) => each.side === side && each.after === actions) ?? {};
  if (explanation) return { causes: explanation.causes, explanation };
  if (verdict !== "changed") return {};
  const { length: requests } = samples.filter(
    (each) => each.side === side && each.trial?.startsWith(trialName(actions, "")),
  );
  if (requests > 0) return { unfinishedSearch: { requests } };
  const haveOtherDefinitions = plan.steps.some(
    ({ sides }) => isAsked(sides[side]) && differIn("definitions", sides[0], sides[side]),
  );
  return haveOtherDefinitions && !plan.agents ? { canExplain: true } : {};
}

function comparisonOf(batch: DriftBatch, side: number, tested: DriftResult): DriftComparison {
  const { plan } = batch;
  const pairs = plan.steps.map((_, step) => pairAt(batch, step, side));
  const made = plan.steps.map(({ sides }, step) =>
    isAsked(sides[side]) ? [0, side].flatMap((each) => batch.at({ step, side: each })) : [],
  );
  const result = allowingForCutOff(tested, pairs);
  const sizeAt = (step: number): number => pairs[step]?.[0].length ?? 0;
  const steps = plan.steps.map(({ prompt, sides }, step): DriftStep => {
    const { same, missing } = sides[side] ?? {};
    const failure = made[step]?.findLast(({ error }) => error !== undefined)?.error;
    const isDropped = !same && sizeAt(step) < FEWEST_SAMPLES;
    const dropped = isDropped ? (missing ?? failure ?? "it has not been asked yet") : undefined;
    return { ...(result.steps[step] as StepResult), prompt, dropped };
  });
  const unfinished = plan.steps.filter(
    ({ sides }, step) =>
      isAsked(sides[side]) &&
      sizeAt(step) < plan.samples &&
      !made[step]?.some(({ final }) => final),
  );
  const cutOff = (end: 0 | 1): number => pairs.flatMap((pair) => pair[end]).filter(isCutOff).length;
  return {
    ...{ condition: plan.sides[side] as string, baseline: plan.sides[0] as string },
    ...{ model: plan.model, effort: plan.effort },
    ...result,
    requests: made.flat().length,
    failedRequests: made.flat().filter(({ error }) => error !== undefined).length,
    cutOff: { before: cutOff(0), after: cutOff(1) },
    unfinished: unfinished.length,
    steps,
    ...searchOf(batch, side, pairs.flat(2).length, result),
  };
}

export const spentOn = ({ samples }: DriftBatch): string =>
  samples.every(({ costUsd }) => costUsd !== null) ? String(new SpendTally(samples)) : "unknown";

export function driftReport(batch: DriftBatch): DriftReport {
  const { plan, samples } = batch;
  const sides = [...plan.sides.keys()].slice(1);
  const tested = testAll(
    sides.map((side) => samplesOf(batch, side)),
    plan,
  );
  const served = distinct(compact(samples.map(({ reply }) => reply?.model)));
  const mixed = served.length > 1 && `Several models answered: ${served.join(", ")}.`;
  const costs = samples.map(({ costUsd }) => costUsd);
  return {
    comparisons: tested.map((result, index) => comparisonOf(batch, index + 1, result)),
    skipped: plan.skipped,
    notes: compact([...plan.notes, mixed]),
    requests: samples.length,
    costUsd: costs.includes(null) ? null : sum(costs as number[]),
  };
}
