import type { Command } from "commander";
import type { Condition } from "../../rig/core/condition.js";
import { InputError } from "../../rig/util/errors.js";
import { each } from "../../scripts/flags/values.js";
import { choicesIn, labelOf, toFault, toRecovery } from "../faults/notation.js";
import { refuseUnsupported } from "../faults/wires.js";
import { derived } from "./built-in.js";

export interface FaultFlags {
  fault?: string[];
  recovery?: string[];
}

export function addFaultFlags(command: Command): Command {
  return command
    .option(
      "--fault <a,b>",
      "faults to try one by one, such as hang,crash:call=3. Join with + to try together",
      each,
    )
    .option("--recovery <a,b>", "recoveries to try with each: none, explain, retry, restart", each);
}

/** `base` under each fault with each recovery. Each is named `prefix` and then as it was typed. */
export function crossed(
  base: Condition,
  { fault, recovery }: FaultFlags,
  prefix: string[],
  usualCall?: number,
): Condition[] {
  const faults = fault?.flatMap((text) => choicesIn(text, "--fault")) ?? [[]];
  const recoveries = recovery?.flatMap((text) => choicesIn(text, "--recovery")) ?? [[]];
  if (recoveries.some((items) => items.length > 1))
    throw new InputError("Recoveries can't be joined with +. Give restart, which also retries.");
  const conditions = faults.flatMap((items) =>
    recoveries.map(([chosen]): Condition => {
      const mending =
        chosen && (chosen.kind !== "none" || base.recovery.kind !== "none") ? [chosen] : [];
      const name = [...prefix, labelOf([...items, ...mending])].filter(Boolean).join("+");
      return {
        ...(name === base.name ? base : derived(base, name)),
        faults: [...base.faults, ...items.map((item) => toFault(item, usualCall))],
        recovery: chosen ? toRecovery(chosen) : base.recovery,
      };
    }),
  );
  conditions.forEach(refuseUnsupported);
  return conditions;
}
