// What the search for a drift's causes found, and what it can't rule out.
import type { Change } from "../../drift/changes.js";
import type { DriftComparison } from "../../drift/results.js";
import { compact } from "../../util/collections.js";
import { excerpt, plural, someOf } from "../../util/text.js";
import { decimal, notes, type Part, table } from "../document.js";

const CAUSES_SHOWN = 8;

/** Two places, or more where it would otherwise look like 0. */
export const figure = (value: number): string =>
  decimal(value, value !== 0 && Math.abs(value) < 0.005 ? 4 : 2);

const valueText = (value: unknown): string =>
  value === undefined ? "-" : excerpt(JSON.stringify(value), 160);

const placeText = ({ tool, pointer, kind }: Change): string =>
  tool === "" ? "the order of the tools" : `${tool} ${pointer || `(${kind})`}`;

/** Undefined unless a search named a cause. */
export function causeText({ explanation }: DriftComparison): string | undefined {
  if (!explanation?.causes.length) return undefined;
  const lead = explanation.outcome === "found" ? "Main cause" : "Part of the cause";
  return `${lead}: ${someOf(explanation.causes.map(placeText), 3)}.`;
}

/** How much of the drift the causes were shown to account for, and where another could hide. */
function confirmationText({ explanation, steps }: DriftComparison): string {
  if (!explanation?.confirmation) return "";
  const { distance, remaining, remainingHigh } = explanation.confirmation;
  const share = Math.round(100 * Math.min(1, 1 - remaining / distance));
  const others = steps.filter(
    ({ distance }, step) => (distance ?? 0) > 1e-9 && !explanation.steps.includes(step),
  );
  return compact([
    `On fresh samples of ${explanation.steps.length} of the ${plural(steps.length, "step")}, undoing that took the distance from ${figure(distance)} to ${figure(remaining)}, so it accounts for about ${share}% of the drift there.`,
    remainingHigh !== undefined &&
      `Up to ${figure(remainingHigh)} may be left, from a cause that was not found.`,
    others.length > 0 &&
      `Not asked again: ${plural(others.length, "other step")} with a distance above 0, which may be chance or another cause.`,
    "To see what is left, undo it on the server and run drift again.",
  ]).join(" ");
}

export function explanationParts(comparison: DriftComparison): Part[] {
  const { explanation, unfinishedSearch, canExplain, baseline, condition } = comparison;
  if (unfinishedSearch)
    return notes(
      `The search for the cause on ${condition} is not finished, after ${plural(unfinishedSearch.requests, "request")}. The same command with --explain --resume goes on with it.`,
    );
  if (!explanation)
    return notes(
      canExplain &&
        `The definitions on ${condition} differ. To find which change did it, add --explain --resume to the command.`,
    );
  const { outcome, causes, alternatives, refusal, requests } = explanation;
  const confirmed = `${causeText(comparison)} ${confirmationText(comparison)}`;
  const said = {
    found: confirmed,
    partial: confirmed,
    outside:
      "No cause was found in the definitions. Look at the results and the instructions: wirerig replay --skip-definitions shows where they differ.",
    spread:
      "Undoing all the changes in the definitions makes a difference, but no small set of them was found that does as well.",
    unconfirmed: refusal
      ? `No cause was confirmed, and the API refused some of the search's requests: ${excerpt(refusal, 200)}`
      : "No cause was confirmed on fresh samples. More --samples give the search more room.",
  }[outcome];
  const instead =
    alternatives.length > 0
      ? ` Undoing ${someOf(alternatives.map(placeText), 3)} instead does as well.`
      : "";
  const changes = table(causes.slice(0, CAUSES_SHOWN), [
    ["Change", placeText],
    ["Kind", ({ kind }) => kind],
    [baseline, ({ before }) => valueText(before)],
    [condition, ({ after }) => valueText(after)],
  ]);
  return [
    ...notes(`${said}${instead} The search took ${plural(requests, "request")}.`),
    ...(causes.length > 0 ? [changes] : []),
  ];
}
