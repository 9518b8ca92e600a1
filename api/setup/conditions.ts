import { existsSync } from "node:fs";
import type { Command } from "commander";
import {
  CONDITIONS,
  DEFAULT_TIMEOUT_MS,
  derived,
  MCP,
  PLAIN_CONDITIONS,
} from "../../client/conditions/built-in.js";
import { addFaultFlags, crossed, type FaultFlags } from "../../client/conditions/cross.js";
import { EFFECTS } from "../../client/faults/kinds/index.js";
import type { Target } from "../../client/targets/target.js";
import { type Condition, personSchema, withFaultsAt } from "../../rig/core/condition.js";
import { groupBy } from "../../rig/util/collections.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import { names, nonEmpty, wholeNumber } from "../../scripts/flags/values.js";
import { warn } from "../../scripts/terminal/output.js";
import { conditionOf, pickConditions } from "./targets.js";

export interface ConditionFlags extends FaultFlags {
  condition?: string[];
  conditions?: string;
  person?: string[];
  faultAt?: number;
  timeout?: number;
}

/** All but --condition, whose default each command words for itself. */
export function addConditionFlags(command: Command): Command {
  return addFaultFlags(command)
    .option("--conditions <file>", "conditions of your own, in YAML or JSON", nonEmpty)
    .option(
      "--person <a,b>",
      `how a server's questions are answered: ${personSchema.options.join(", ")} (default: absent)`,
      names,
    )
    .option("--fault-at <n>", "move each fault to the nth tool call", wholeNumber(1))
    .option(
      "--timeout <ms>",
      `for each tool call (default: ${DEFAULT_TIMEOUT_MS})`,
      wholeNumber(1, 2 ** 29),
    );
}

async function fromFile(
  file: string,
  offered: Condition[],
  usual: Condition,
): Promise<Condition[]> {
  if (!existsSync(file))
    throw new InputError(
      `--conditions takes a file, and ${file} doesn't exist. To name conditions, use --condition.`,
    );
  return (await import("../../client/conditions/file.js")).readConditions(file, offered, usual);
}

const eachOnce = (conditions: Condition[]): Condition[] =>
  groupBy(conditions, ({ name }) => name).map(([first]) => first);

/** With several, each is added to the name. */
function withPeople(base: Condition, people: string[] | undefined): Condition[] {
  const valid = personSchema.options.map((name) => ({ name }));
  return (
    people?.map((given) => {
      const person = pickByName("person", given, valid).name;
      return { ...(people.length > 1 ? derived(base, `${base.name}+${person}`) : base), person };
    }) ?? [base]
  );
}

/** Under --fault or --recovery, each condition is followed by what they make of it, as its baseline. */
export async function chooseConditions(
  flags: ConditionFlags,
  targets: Target[],
): Promise<Condition[]> {
  const { condition, conditions: file, fault, recovery, faultAt, timeout } = flags;
  const own = targets.map(conditionOf);
  const offered = eachOnce([...own, ...CONDITIONS]);
  const written = file ? await fromFile(file, offered, own[0] ?? MCP) : [];
  const usual =
    [written, own].find((some) => some.length > 0) ??
    (fault || recovery ? [MCP] : PLAIN_CONDITIONS);
  const bases = condition ? pickConditions(condition, eachOnce([...written, ...offered])) : usual;
  const chosen = eachOnce(
    bases
      .flatMap((base) => [base, ...crossed(base, flags, [base.name])])
      .flatMap((each) => withPeople(each, flags.person)),
  ).map((each) => ({
    ...(faultAt === undefined ? each : withFaultsAt(each, faultAt)),
    timeoutMs: timeout ?? each.timeoutMs,
  }));
  if (faultAt !== undefined && chosen.every(({ faults }) => faults.length === 0))
    warn("--fault-at does nothing here, as none of these conditions has a fault.");
  const waits = ({ faults, timeoutMs }: Condition): boolean =>
    timeoutMs === DEFAULT_TIMEOUT_MS && faults.some(({ kind }) => EFFECTS[kind].silent);
  if (!timeout && chosen.some(waits))
    warn(
      `A call that gets no reply will wait ${DEFAULT_TIMEOUT_MS / 1000} s. --timeout MS shortens that.`,
    );
  return chosen;
}

/** A replay or a fork changes the path. How the client behaves stays as recorded, unless `target` says. */
export function asRecorded(target: Condition, recorded: Condition): Condition {
  const person = target.person ?? recorded.person;
  const { instructions } = recorded;
  return { ...target, ...(person && { person }), ...(instructions && { instructions }) };
}
