import { existsSync } from "node:fs";
import { type Condition, titleOf } from "../../rig/core/condition.js";
import { withPath } from "../../rig/core/path.js";
import { systemOf } from "../../rig/core/suite.js";
import { priceForBudget } from "../../rig/experiment/budget.js";
import { ASSUMED, type CostRange, costOfOneRun } from "../../rig/experiment/estimate.js";
import { type Plan, type PlannedRun, planRuns } from "../../rig/experiment/plan.js";
import type { RunContext } from "../../rig/experiment/run.js";
import { countTokens } from "../../rig/models/token-counter.js";
import { recordFileIn } from "../../rig/records/append.js";
import { decimal, NONE, note, table } from "../../rig/report/document.js";
import { toMarkdown } from "../../rig/report/markdown.js";
import { groupBy, sum } from "../../rig/util/collections.js";
import { plural, someOf } from "../../rig/util/text.js";
import { print } from "../../scripts/terminal/output.js";
import { loadStored } from "../setup/stored.js";
import { findBatch } from "./batch.js";
import type { Manner } from "./run.js";

interface Row extends CostRange {
  runs: [PlannedRun, ...PlannedRun[]];
}

function rangeOf(rows: Row[]): string {
  if (rows.some(({ usd }) => usd === null)) return "unknown";
  return [0, 1]
    .map(
      (end) => `$${decimal(sum(rows.map(({ runs, usd }) => runs.length * (usd?.[end] ?? 0))), 2)}`,
    )
    .join(" to ");
}

/** Lists each condition's tools, to count their tokens. Calls no model and no tool, and writes nothing. */
export async function dryRun(
  design: Plan,
  { suite, open }: Omit<RunContext, "stamp">,
  out: string,
  manner: Manner,
): Promise<void> {
  const file = existsSync(recordFileIn(out)) ? recordFileIn(out) : undefined;
  const ledger = await findBatch(suite, design, recordFileIn(out), manner);
  if (manner.budget !== undefined) design.subjects.forEach(priceForBudget);
  const earlier = file
    ? (await loadStored([file])).runs.filter((run) => run.suite === suite.name)
    : [];
  const firstPrompt = new Map<Condition, number>();
  for (const condition of design.conditions) {
    const { value: tools } = await withPath(await open(condition), (path) => path.list());
    firstPrompt.set(
      condition,
      await countTokens(
        JSON.stringify([systemOf(suite, condition.arm), design.tasks[0]?.prompt, tools]),
      ),
    );
  }
  const left = [...planRuns(design, manner.shard)].filter((planned) => !ledger.isDone(planned));
  const placeOf = ({ subject, condition }: PlannedRun): number =>
    design.subjects.indexOf(subject) * design.conditions.length +
    design.conditions.indexOf(condition);
  const rows = groupBy(left, placeOf)
    .sort(([a], [b]) => placeOf(a) - placeOf(b))
    .map(
      (runs): Row => ({
        runs,
        ...costOfOneRun(runs[0].subject, firstPrompt.get(runs[0].condition) ?? 0, earlier),
      }),
    );
  const notes = [
    ...(rows.some(({ earlierRuns, usd }) => usd && earlierRuns === 0)
      ? [`Assumed: a run takes ${ASSUMED}.`]
      : []),
    ...(rows.some(({ usd }) => !usd) ? ["Give an unknown price with --prices."] : []),
    ...(design.sources ? ["Forks cost less, by the start that they share."] : []),
    "This is an estimate. --budget sets a limit.",
  ];
  print(
    toMarkdown([
      note(
        `${design.sequential ? "Up to " : ""}${plural(left.length, "run")}, on ${plural(design.tasks.length, "task")} of ${suite.name}: ${someOf(design.tasks.map(({ id }) => id))}. Cost: ${rangeOf(rows)}.`,
      ),
      table(rows, [
        ["Model", ({ runs }) => runs[0].subject.name],
        ["Effort", ({ runs }) => runs[0].subject.effort ?? NONE],
        ["Condition", ({ runs }) => titleOf(runs[0].condition)],
        ["Runs", ({ runs }) => decimal(runs.length, 0)],
        ["Cost", (row) => rangeOf([row])],
        [
          "From",
          ({ earlierRuns, usd }) =>
            earlierRuns > 0
              ? `the cheapest and dearest of ${earlierRuns} earlier runs`
              : usd
                ? "assumed lengths"
                : NONE,
        ],
      ]),
      note(notes.join(" ")),
    ]),
  );
}
