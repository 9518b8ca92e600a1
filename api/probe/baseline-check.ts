import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import {
  type Baseline,
  type BaselineCheckOptions,
  partnersIn,
} from "../../rig/probe/baseline-check.js";
import { LEVELS, readProbe, SEVERITIES } from "../../rig/probe/format.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import { prepareFolder } from "../../rig/util/files.js";
import { each, names, nonEmpty, wholeNumber } from "../../scripts/flags/values.js";
import { probeFileIn } from "./measure.js";

export interface GateFlags {
  against?: string;
  accept?: boolean;
  failOn?: string[];
  tokenBudget?: number;
  ignore?: string[];
}

export function addGateFlags(command: Command): Command {
  return command
    .option("--against <file>", "an earlier probe.json to compare with", nonEmpty)
    .option("--accept", "make this probe the --against file")
    .option(
      "--fail-on <a,b>",
      `exit 1 from a level of change (${LEVELS.join(", ")}), a severity of finding (${SEVERITIES.join(", ")}), or both (default: model-visible, with --against)`,
      names,
    )
    .option(
      "--token-budget <n>",
      "exit 1 if a server's definitions take more tokens",
      wholeNumber(0),
    )
    .option("--ignore <pointer>", "skip differences under a JSON Pointer. Repeatable", each);
}

export const sameFile = (a: string, b: string): boolean =>
  existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);

async function readBaseline(against: string, accept: boolean, paths: string[]): Promise<Baseline> {
  const file = statSync(against, { throwIfNoEntry: false })?.isDirectory()
    ? probeFileIn(against)
    : against;
  if (!existsSync(file)) {
    if (!accept)
      throw new InputError(
        `${file} doesn't exist. Pass --accept to write the first baseline there.`,
      );
    prepareFolder(dirname(file));
    return { file };
  }
  const baseline = { file, probe: await readProbe(file) };
  if (!accept) partnersIn(baseline, paths);
  return baseline;
}

/** Undefined if no flag asks for a gate. Refuses, before anything is run, a gate that could not fail. */
export async function chooseGate(
  flags: GateFlags,
  paths: string[],
  countsTokens: boolean,
): Promise<BaselineCheckOptions | undefined> {
  const { against, accept = false, failOn = [], tokenBudget, ignore = [] } = flags;
  const notPointer = ignore.find((pointer) => !pointer.startsWith("/"));
  if (notPointer !== undefined) {
    throw new InputError(
      `--ignore takes a JSON Pointer, such as /structuredContent/time, and "${notPointer}" doesn't start with /.`,
    );
  }
  const valid = [...LEVELS, ...SEVERITIES].map((name) => ({ name }));
  for (const name of failOn) pickByName("--fail-on value", name, valid);
  const level = LEVELS.find((name) => failOn.includes(name));
  const severity = SEVERITIES.find((name) => failOn.includes(name));
  if (accept && !against)
    throw new InputError("--accept needs --against FILE, the baseline to write.");
  if (level && !against && paths.length < 2) {
    throw new InputError(
      `--fail-on ${level} has nothing to compare. Add --against FILE or a second server.`,
    );
  }
  if (tokenBudget !== undefined && !countsTokens)
    throw new InputError("--token-budget needs definitions. Add it to --only.");
  if (!against)
    return failOn.length > 0 || tokenBudget !== undefined
      ? { accept, level, severity, tokenBudget, ignore }
      : undefined;
  const baseline = await readBaseline(against, accept, paths);
  return { baseline, accept, level: level ?? "model-visible", severity, tokenBudget, ignore };
}
