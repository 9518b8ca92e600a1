// What runs have cost. Excluded runs count here: they were paid for too.

import { addUsage, type Usage } from "../core/model.js";
import type { Run } from "../records/run.js";
import type { BatchSpend } from "../records/spend-log.js";
import { groupBy, sum } from "../util/collections.js";
import { plural, usd } from "../util/text.js";

/** A running total that never passes off an unknown price as zero. */
export class SpendTally {
  private knownUsd = 0;
  private unpriced = 0;

  constructor(costs: Pick<Run, "costUsd">[]) {
    for (const each of costs) this.add(each);
  }

  add({ costUsd }: Pick<Run, "costUsd">): this {
    if (costUsd === null) this.unpriced += 1;
    else this.knownUsd += costUsd;
    return this;
  }

  toString(): string {
    if (this.unpriced === 0) return usd(this.knownUsd);
    const unknown = `unknown (no price for ${plural(this.unpriced, "run")})`;
    return this.knownUsd > 0 ? `${usd(this.knownUsd)} plus ${unknown}` : unknown;
  }
}

export interface Spend {
  models: { model: string; runs: number; usage: Usage; cost: SpendTally }[];
  /** The records' cost, and what the spend logs show beyond it. */
  billed: SpendTally;
  /** The part of that which is in no record. */
  unrecordedUsd: number;
  /** Requests that got no answer, and the total if each was billed all that it could be. */
  unanswered: number;
  atMost: SpendTally;
}

/** Sums of the same bills differ by rounding. */
const NEGLIGIBLE_USD = 1e-7;

export function spendOf(runs: Run[], logged: ReadonlyMap<string, BatchSpend>): Spend {
  const modelOf = (run: Run): string => run.servedModel ?? run.model;
  const recorded = new Map<string, number>();
  for (const { batch, costUsd } of runs)
    recorded.set(batch, (recorded.get(batch) ?? 0) + (costUsd ?? 0));
  const unrecorded = sum(
    [...logged].map(([batch, { billedUsd }]) =>
      Math.max(0, billedUsd - (recorded.get(batch) ?? 0)),
    ),
  );
  const unanswered = [...logged.values()].flatMap((spend) => [...spend.unanswered.values()]);
  const bills = [...runs, { costUsd: unrecorded }];
  return {
    models: groupBy(runs, modelOf).map((same) => ({
      model: modelOf(same[0]),
      runs: same.length,
      usage: same.map((run) => run.usage).reduce(addUsage),
      cost: new SpendTally(same),
    })),
    billed: new SpendTally(bills),
    unrecordedUsd: unrecorded > NEGLIGIBLE_USD ? unrecorded : 0,
    unanswered: unanswered.length,
    atMost: new SpendTally(bills).add({ costUsd: sum(unanswered) }),
  };
}
