import type { Usage } from "../../core/model.js";
import type { Run } from "../../records/run.js";
import type { BatchSpend } from "../../records/spend-log.js";
import { groupBy, sum } from "../../util/collections.js";
import { plural, usd } from "../../util/text.js";
import { type Column, decimal, note, type Part, table } from "../document.js";

/** A running total that never passes off an unknown price as zero. */
export class SpendTally {
  private knownUsd = 0;
  private unpriced = 0;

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

/** Sums of the same bills differ by rounding. */
const NEGLIGIBLE_USD = 1e-7;

/** The records' cost, and what the spend logs show beyond it. */
function totalOf(runs: Run[], logged: ReadonlyMap<string, BatchSpend>): string {
  const tally = runs.reduce((total, run) => total.add(run), new SpendTally());
  const recorded = new Map(
    groupBy(runs, (run) => run.batch).map((alike) => [
      alike[0].batch,
      sum(alike.map((run) => run.costUsd ?? 0)),
    ]),
  );
  const unrecorded = sum(
    [...logged].map(([batch, { billedUsd }]) =>
      Math.max(0, billedUsd - (recorded.get(batch) ?? 0)),
    ),
  );
  const unanswered = [...logged.values()].flatMap((spend) => [...spend.unanswered.values()]);
  const known = String(tally.add({ costUsd: unrecorded }));
  const lost =
    unrecorded > NEGLIGIBLE_USD
      ? ` ${usd(unrecorded)} of what was billed is in no record's cost, as when a run is killed.`
      : "";
  if (unanswered.length === 0) return `Total: ${known}.${lost}`;
  const most = tally.add({ costUsd: sum(unanswered) });
  return `Total: ${known} billed, and at most ${most} with ${plural(unanswered.length, "request")} that got no answer.${lost}`;
}

/** Excluded runs count here: they were paid for too. */
export function spendTables(runs: Run[], logged: ReadonlyMap<string, BatchSpend>): Part[] {
  const modelOf = (run: Run): string => run.servedModel ?? run.model;
  const tokens = (title: string, kind: keyof Usage): Column<Run[]> => [
    title,
    (same) => decimal(sum(same.map((run) => run.usage[kind])), 0),
  ];
  const spent = (some: Run[]): string =>
    String(some.reduce((tally, run) => tally.add(run), new SpendTally()));
  if (runs.length === 0) return [note(totalOf(runs, logged))];
  return [
    table(groupBy(runs, modelOf), [
      ["Model", ([first]) => modelOf(first)],
      ["Runs", (same) => String(same.length)],
      tokens("Input", "input"),
      tokens("Cache write", "cacheWrite"),
      tokens("Cache read", "cacheRead"),
      tokens("Output", "output"),
      ["Cost", spent],
    ]),
    note(totalOf(runs, logged)),
  ];
}
