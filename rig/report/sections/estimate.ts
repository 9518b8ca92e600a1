import { ASSUMED, type Estimate } from "../../experiment/estimate.js";
import type { Plan } from "../../experiment/plan.js";
import { compact } from "../../util/collections.js";
import { plural, someOf } from "../../util/text.js";
import { decimal, NONE, note, type Part, table } from "../document.js";

const range = (usd: Estimate["usd"]): string =>
  usd?.map((end) => `$${decimal(end, 2)}`).join(" to ") ?? "unknown";

function basisOf({ earlierRuns, usd }: Estimate["rows"][number]): string {
  if (earlierRuns > 0) return `the cheapest and dearest of ${earlierRuns} earlier runs`;
  return usd ? "assumed lengths" : NONE;
}

export function estimateTables({ runs, usd, rows }: Estimate, suite: string, plan: Plan): Part[] {
  const notes = compact([
    rows.some((row) => row.usd && row.earlierRuns === 0) && `Assumed: a run takes ${ASSUMED}.`,
    !usd && "Give an unknown price with --prices.",
    plan.parents && "Forks cost less, by the start that they share.",
    "This is an estimate. --budget sets a limit.",
  ]);
  return [
    note(
      `${plan.sequential ? "Up to " : ""}${plural(runs, "run")}, on ${plural(plan.tasks.length, "task")} of ${suite}: ${someOf(plan.tasks.map(({ id }) => id))}. Cost: ${range(usd)}.`,
    ),
    table(rows, [
      ["Model", (row) => row.model],
      ["Effort", (row) => row.effort ?? NONE],
      ["Condition", (row) => row.condition],
      ["Runs", (row) => decimal(row.runs, 0)],
      ["Cost", (row) => range(row.usd)],
      ["From", basisOf],
    ]),
    note(notes.join(" ")),
  ];
}
