import type { Command } from "commander";
import type { Condition } from "../../rig/core/condition.js";
import type { RunRecord } from "../../rig/records/record.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import type { ExperimentFlags } from "../../scripts/flags/experiment.js";
import { asRecorded } from "../setup/conditions.js";
import { forkSources } from "./forks.js";

/** A fork takes its model and settings from its sources, and is not made of their own condition. */
export async function withSources(
  typed: ExperimentFlags,
  command: Command,
  asked: Condition[],
): Promise<{ flags: ExperimentFlags; conditions: Condition[]; sources?: RunRecord[] }> {
  const { forkFrom, baseline } = typed;
  if (!forkFrom) {
    const first = baseline ? pickByName("condition", baseline, asked) : undefined;
    return {
      flags: typed,
      conditions: first ? [first, ...asked.filter((each) => each !== first)] : asked,
    };
  }
  const given = Object.entries(typed).filter(
    ([flag]) => command.getOptionValueSource(flag) === "cli",
  );
  const [arm, otherArm] = typed.arm ?? [];
  if (otherArm) throw new InputError("A fork keeps its source's arm. Give --arm one at a time.");
  const { sources, held } = await forkSources(
    forkFrom,
    { ...Object.fromEntries(given), arm },
    asked.at(-1),
  );
  const conditions = asked
    .filter(({ name }) => name !== sources[0]?.condition)
    .map((condition) => asRecorded(condition, (sources[0] as RunRecord).resolvedCondition));
  if (conditions.length === 0)
    throw new InputError(
      "A fork down its source's own condition is only a copy. Name another with --condition.",
    );
  return {
    flags: { ...typed, ...held, arm: held.arm && [held.arm] } as ExperimentFlags,
    conditions,
    sources,
  };
}
