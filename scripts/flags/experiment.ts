import { type Command, InvalidArgumentError, Option } from "commander";
import type { DesignFlags } from "../../api/experiment/plan.js";
import type { Manner } from "../../api/experiment/run.js";
import { addConditionFlags, type ConditionFlags } from "../../api/setup/conditions.js";
import { addModelFlags } from "../../api/setup/models.js";
import { addTargetFlags, type TargetFlags } from "../../api/setup/targets.js";
import { CONDITION_NAMES } from "../../client/conditions/built-in.js";
import { type ProtocolErrors, protocolErrorsSchema } from "../../rig/core/condition.js";
import {
  addDataFlag,
  addOutFlag,
  addSuiteFlags,
  dollars,
  margin,
  names,
  nonEmpty,
  shard,
  wholeNumber,
} from "./values.js";

export interface ExperimentFlags
  extends DesignFlags,
    Omit<TargetFlags, "provider">,
    ConditionFlags,
    Manner {
  arm?: string[];
  data?: string;
  protocolErrors?: ProtocolErrors;
  instructions?: boolean;
  forkFrom?: string;
  baseline?: string;
  reset?: string;
  out: string;
}

function taskCount(text: string): number {
  if (/\.[a-z]+$/i.test(text)) throw new InvalidArgumentError("Give a tasks file as --suite.");
  return wholeNumber(1)(text);
}

export function addExperimentFlags(command: Command): Command {
  const option = (flags: string, about: string, ...conflicts: string[]): Option =>
    new Option(flags, about).conflicts(conflicts);
  command
    .option(
      "--condition <a,b>",
      `"all", or some of ${CONDITION_NAMES.join(", ")} (default: your servers, or the first three)`,
      names,
    )
    .option("--baseline <condition>", "to compare with, or to fork (default: the first)", nonEmpty)
    .option(
      "--arm <a,b>",
      `"all", or some of the suite's arms, to cross with the conditions (default: its first)`,
      names,
    )
    .addOption(
      option(
        "--protocol-errors <what>",
        "show a JSON-RPC error to the model, or end the run (default: as the suite says)",
      ).choices(protocolErrorsSchema.options),
    )
    .option("--instructions", "add each server's instructions to the system prompt, as hosts do")
    .option("--n <n>", "runs of each task under each condition (default: 5)", wholeNumber(1))
    .option(
      "--task <a,b>",
      "tasks by id (default: the suite's first, or all of a tasks file)",
      names,
    )
    .addOption(
      option("--tasks <count>", "the suite's first so many tasks", "task").argParser(taskCount),
    )
    .option("--reset <command>", "a shell command to run before each run", nonEmpty)
    .option("--concurrency <n>", "runs under way at once (default: 1)", wholeNumber(1, 256))
    .addOption(
      option("--reuse-server", "keep each server from run to run, if it has no state", "reset"),
    )
    .option("--shard <i/n>", "make only this part of the plan", shard)
    .option("--dry-run", "print the runs and what they may cost, and call no model")
    .option("--budget <usd>", "stop before a request could pass this", dollars)
    .addOption(option("--until-verdict", "stop as soon as accuracy has a verdict", "shard"))
    .option(
      "--margin <percent>",
      "how small a difference counts as equivalent (default: 10%)",
      margin,
    )
    .option("--resume", "finish the plan that these same flags started in --out")
    .addOption(
      option(
        "--fork-from <dir>",
        "follow each recorded run, and call the model only from where it would differ",
        "n",
        "tasks",
        "untilVerdict",
      ),
    );
  return addOutFlag(
    addSuiteFlags(
      addModelFlags(addTargetFlags(addConditionFlags(addDataFlag(command))), { matrix: true }),
    ),
  );
}
