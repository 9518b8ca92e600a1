// What one run may cost, before any is made.
import { NO_USAGE } from "../core/model.js";
import { calibrated, calibrationFor } from "../models/calibration.js";
import { priceOf, uncachedUsd } from "../models/prices.js";
import { isExcluded } from "../records/record.js";
import type { Run } from "../records/run.js";
import type { ModelSetup } from "./run.js";

const FEWEST_EARLIER_RUNS = 5;
/** Each turn reads all before it, and adds `reply` and `results` tokens. */
const SHORT = { turns: 2, reply: 50, results: 50 };
const LONG = { turns: 10, reply: 500, results: 500 };

export const ASSUMED = `from ${SHORT.turns} turns that each add ${SHORT.reply + SHORT.results} tokens to ${LONG.turns} that each add ${LONG.reply + LONG.results}, uncached`;

export interface CostRange {
  /** Null if the price is unknown. */
  usd: [low: number, high: number] | null;
  /** How many earlier runs it comes from. With none, it rests on `ASSUMED`. */
  earlierRuns: number;
}

export function costOfOneRun(
  { name, effort, prices, turnCap, maxTokens }: ModelSetup,
  firstPromptTokens: number,
  earlier: Run[],
): CostRange {
  const costs = earlier
    .filter((run) => run.model === name && run.effort === effort && !run.fork && !isExcluded(run))
    .flatMap((run) => run.costUsd ?? [])
    .sort((a, b) => a - b);
  if (costs.length >= FEWEST_EARLIER_RUNS)
    return { usd: [costs[0] as number, costs.at(-1) as number], earlierRuns: costs.length };
  const price = priceOf(prices, name);
  if (!price) return { usd: null, earlierRuns: 0 };
  const calibration = calibrationFor(name);
  const first = calibration ? calibrated(firstPromptTokens, calibration) : firstPromptTokens;
  const usdOf = (run: typeof SHORT): number => {
    const [turns, reply] = [Math.min(run.turns, turnCap), Math.min(run.reply, maxTokens ?? 0)];
    const input = turns * first + ((reply + run.results) * turns * (turns - 1)) / 2;
    return uncachedUsd({ ...NO_USAGE, input, output: turns * reply }, price);
  };
  return { usd: [usdOf(SHORT), usdOf(LONG)], earlierRuns: 0 };
}
