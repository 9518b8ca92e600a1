// A suite's own metrics and tables. The records carry all that is needed, so no suite is loaded.

import type { Run } from "../records/run.js";
import { distinct, groupBy } from "../util/collections.js";
import { plural } from "../util/text.js";
import { signOfInaction } from "./bar-caveat.js";
import { type Rate, rateOf, type Share } from "./shares.js";
import { meanOf } from "./units.js";

interface Mean {
  mean: number;
  of: number;
}

interface Cell {
  row: string;
  column: string;
  count: number;
}

interface Bar extends Share {
  passed: boolean;
  /** Why a pass may mean little, as when the model did nothing. */
  caveat?: string;
}

export interface SuiteMetrics {
  /** Each over the runs that have it. */
  metrics: Record<string, Rate | Mean>;
  tables: Record<string, Cell[]>;
  /** The repeats in which each held throughout. One run that misses it fails the bar. */
  bars: Record<string, Bar>;
  /** A total. Null if the suite never asks for one. */
  repairs: number | null;
}

const namesIn = (runs: Run[], field: "metrics" | "tables" | "bars"): string[] =>
  distinct(
    distinct(runs.map((run) => run[field])).flatMap((each) => Object.keys(each ?? {})),
  ).sort();

export const having = (runs: Run[], metric: string): Run[] =>
  runs.filter((run) => run.metrics?.[metric] !== undefined);

const isYesOrNo = (runs: Run[], metric: string): boolean =>
  runs.every((run) => typeof run.metrics?.[metric] !== "number");

/** Those that get a verdict. */
export const yesOrNoMetrics = (runs: Run[]): string[] =>
  namesIn(runs, "metrics").filter((name) => isYesOrNo(runs, name));

function metricOf(runs: Run[], name: string): Rate | Mean {
  if (isYesOrNo(runs, name)) return rateOf(runs, (run) => run.metrics?.[name] === true) as Rate;
  return { mean: meanOf(runs, (run) => Number(run.metrics?.[name])), of: runs.length };
}

function cellsOf(runs: Run[], title: string): Cell[] {
  const places = runs.flatMap(({ tables }) => (tables?.[title] ? [tables[title]] : []));
  return groupBy(places.sort(), (place) => place).map((same) => ({
    row: same[0][0],
    column: same[0][1],
    count: same.length,
  }));
}

function barOf(runs: Run[], name: string, lost: Run[]): Bar {
  const repeats = groupBy(
    runs.filter((run) => run.bars?.[name] !== undefined),
    (run) => [run.plan?.shard ? run.plan.id : run.batch, run.repeat],
  );
  const count = repeats.filter((repeat) => repeat.every((run) => run.bars?.[name])).length;
  const passed = count === repeats.length;
  const unknown = lost.filter(
    (run) => run.stop === "grader_error" || run.bars?.[name] !== undefined,
  );
  const doubt =
    unknown.length > 0 && `${plural(unknown.length, "excluded run")} could have missed it`;
  const caveat = passed ? (signOfInaction(runs, name) ?? doubt) : undefined;
  return { count, of: repeats.length, passed, ...(caveat && { caveat }) };
}

/** `lost` holds the excluded runs. */
export function suiteMetricsOf(runs: Run[], lost: Run[]): SuiteMetrics {
  return {
    metrics: Object.fromEntries(
      namesIn(runs, "metrics").map((name) => [name, metricOf(having(runs, name), name)]),
    ),
    tables: Object.fromEntries(
      namesIn(runs, "tables").map((title) => [title, cellsOf(runs, title)]),
    ),
    bars: Object.fromEntries(namesIn(runs, "bars").map((name) => [name, barOf(runs, name, lost)])),
    repairs: runs.some((run) => run.repairs !== undefined)
      ? runs.filter((run) => run.repairs).length
      : null,
  };
}
