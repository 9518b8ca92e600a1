import { setImmediate as yieldToSignals } from "node:timers/promises";
import { median, quantile } from "simple-statistics";
import { Bench } from "tinybench";
import { stopwatch } from "../util/clock.js";
import { sum } from "../util/collections.js";
import { quantilesOf } from "../util/quantiles.js";
import type { Timing } from "./format.js";

const CALLS_PER_ROUND = 100;
const ROUNDS_PER_WINDOW = 10;
const MIN_WINDOWS = 4;
const MAX_WINDOWS = 20;
const MEASURED_ROUNDS = 30;
const MIN_MEASURED_ROUNDS = 3;
/** A window this much faster than every one before it shows that the JIT is still at work. */
const STILL_WARMING = 0.05;

/** Makes one call. */
type Sender = () => Promise<void>;
/** The samples of each sender. */
type Round = number[][];

/** Settled: neither of the last two windows' medians was clearly the fastest so far. */
export function hasSettled(windowMedians: number[]): boolean {
  if (windowMedians.length < MIN_WINDOWS) return false;
  const earlierBest = Math.min(...windowMedians.slice(0, -2));
  return Math.min(...windowMedians.slice(-2)) >= earlierBest * (1 - STILL_WARMING);
}

/** The senders take turns, and a different one goes first each round, so drift favours none. */
async function runRound(senders: Sender[], number: number, iterations: number): Promise<Round> {
  const bench = new Bench({
    time: 0,
    iterations,
    warmup: false,
    retainSamples: true,
    throws: true,
  });
  for (const offset of senders.keys()) {
    const index = (number + offset) % senders.length;
    bench.add(String(index), senders[index] as Sender, { async: true });
  }
  const round: Round = [];
  for (const { name, result } of await bench.run()) {
    if (result.state === "completed") round[Number(name)] = result.latency.samples ?? [];
  }
  return round;
}

const samplesOf = (rounds: Round[], index: number): number[] =>
  rounds.flatMap((round) => round[index] ?? []);

/**
 * Warms every sender until all have settled, then times them. A sender's throw passes through.
 * With a budget, rounds shrink to fit it, and the warm-up gets half.
 */
export async function timeCalls(
  senders: Sender[],
  signal: AbortSignal,
  budgetMs = Infinity,
): Promise<Timing[]> {
  const elapsed = stopwatch();
  const rounds: Round[] = [];
  let size = budgetMs === Infinity ? CALLS_PER_ROUND : 1;
  const next = async (): Promise<void> => {
    rounds.push(await runRound(senders, rounds.length, size));
    await yieldToSignals(undefined, { signal });
  };
  const windowMedians = (index: number): number[] =>
    Array.from({ length: Math.floor(rounds.length / ROUNDS_PER_WINDOW) }, (_, window) => {
      const start = window * ROUNDS_PER_WINDOW;
      return median(samplesOf(rounds.slice(start, start + ROUNDS_PER_WINDOW), index));
    });
  const settled = (): boolean[] => senders.map((_, index) => hasSettled(windowMedians(index)));
  const warm = (): boolean => rounds.length % ROUNDS_PER_WINDOW === 0 && settled().every(Boolean);
  do {
    await next();
    const oneOfEach = sum((rounds.at(-1) as Round).map((samples) => median(samples)));
    const fits = Math.floor(budgetMs / (4 * MEASURED_ROUNDS) / oneOfEach);
    size = Math.max(1, Math.min(CALLS_PER_ROUND, fits));
  } while (!warm() && rounds.length < MAX_WINDOWS * ROUNDS_PER_WINDOW && elapsed() < budgetMs / 2);

  const wasSettled = settled();
  const warmUp = [...rounds];
  const measuredSoFar = (): number => rounds.length - warmUp.length;
  while (measuredSoFar() < (elapsed() < budgetMs ? MEASURED_ROUNDS : MIN_MEASURED_ROUNDS))
    await next();
  const measured = rounds.slice(warmUp.length);
  return senders.map((_, index) => {
    const samples = samplesOf(measured, index);
    const roundMedians = measured.map((round) => median(round[index] ?? []));
    const warming = samplesOf(warmUp, index);
    return {
      medianMs: median(samples),
      p95Ms: quantile(samples, 0.95),
      quantilesMs: quantilesOf(samples),
      roundMediansMs: [Math.min(...roundMedians), Math.max(...roundMedians)],
      calls: samples.length,
      coldMedianMs: median(warming.slice(0, CALLS_PER_ROUND)),
      warmupCalls: warming.length,
      settled: wasSettled[index] === true,
    };
  });
}
