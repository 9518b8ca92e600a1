// What rows are called, in warnings and reports alike.

import { titleOf } from "../core/condition.js";
import type { Comparison } from "./comparison.js";
import type { Group } from "./group.js";

type Row = Pick<Group, "condition" | "arm" | "variant">;

export const labelOf = ({ condition, arm, variant }: Row): string =>
  `${titleOf({ name: condition, arm: arm ?? undefined })}${variant === null ? "" : ` #${variant}`}`;

export const baselineLabelOf = ({ baseline, baselineArm, baselineVariant }: Comparison): string =>
  labelOf({ condition: baseline, arm: baselineArm, variant: baselineVariant });

/** Such as "crash at call 2". --fault-at moves a fault, so the condition's name can't tell. */
export function faultsOf({ resolvedCondition }: Group): string {
  const described = resolvedCondition.faults.map(({ kind, at: { tool, call, chance } }) => {
    const noun = tool === undefined ? "call" : `${tool} call`;
    const odds = chance === undefined ? "" : ` with chance ${chance}`;
    return `${kind} at ${call === undefined ? `${odds ? "any" : "every"} ${noun}` : `${noun} ${call}`}${odds}`;
  });
  return described.join(", ");
}

/** Such as "end_turn 3". */
export const stopsOf = ({ stops }: Group): string[] =>
  Object.entries(stops).map((pair) => pair.join(" "));
