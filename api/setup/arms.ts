import type { Command } from "commander";
import { slowOn } from "../../client/conditions/built-in.js";
import type { Condition, ProtocolErrors } from "../../rig/core/condition.js";
import type { Suite } from "../../rig/core/suite.js";
import { distinct } from "../../rig/util/collections.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import { nonEmpty } from "../../scripts/flags/values.js";

export const addArmFlag = (command: Command): Command =>
  command.option("--arm <name>", "one of the suite's arms (default: its first)", nonEmpty);

/** Undefined for a suite with no arms. */
export function chooseArm({ name, arms }: Suite, asked: string | undefined): string | undefined {
  if (asked === undefined) return arms?.[0]?.name;
  if (!arms) throw new InputError(`${name} has no arms. Leave --arm out.`);
  return pickByName("arm", asked, arms).name;
}

/** Each condition in each arm, with what the suite says about JSON-RPC errors wherever nothing else does. */
export function inSuite(
  suite: Suite,
  conditions: Condition[],
  flags: { arm?: string[]; protocolErrors?: ProtocolErrors; instructions?: boolean } = {},
): Condition[] {
  const offered = suite.arms?.map(({ name }) => name);
  const asked = (flags.arm ?? [undefined]).flatMap((name) =>
    name === "all" && offered && !offered.includes(name) ? offered : name,
  );
  return conditions.flatMap(({ protocolErrors, ...condition }) => {
    const ends = (flags.protocolErrors ?? protocolErrors ?? suite.protocolErrors) === "end";
    return distinct(asked.map((name) => chooseArm(suite, name))).map((arm) => ({
      ...slowOn(suite, condition),
      ...(ends && { protocolErrors: "end" as const }),
      ...(flags.instructions && { instructions: true }),
      ...(arm !== undefined && { arm }),
    }));
  });
}
