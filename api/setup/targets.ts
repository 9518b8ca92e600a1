import { type Command, Option } from "commander";
import { PLAIN } from "../../client/conditions/built-in.js";
import { REVISIONS } from "../../client/session/sdks/sdk.js";
import { resolveTargets, type TargetRequest } from "../../client/targets/resolve.js";
import type { Target } from "../../client/targets/target.js";
import { type Condition, isBuiltIn, serverOf } from "../../rig/core/condition.js";
import { type AccessOptions, headerSecrets } from "../../rig/models/access.js";
import { readAccess } from "../../rig/models/key.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import { each, names, nonEmpty } from "../../scripts/flags/values.js";

export interface TargetFlags extends AccessOptions {
  sources: TargetRequest["sources"];
  header?: string[];
  env?: string[];
  cwd?: string[];
  names?: string[];
  secret?: string[];
  revision?: string;
}

const SOURCE_FLAGS = [
  ["server", "<command>", "your own server, on stdio"],
  ["url", "<url>", "your own server, on Streamable HTTP"],
  ["config", "<file>", "the servers in a Claude, Cursor or VS Code config file"],
] as const;

export function addTargetFlags(command: Command): Command {
  // One list for the three flags, as the first server of any kind is the baseline.
  const sources: TargetFlags["sources"] = [];
  command.setOptionValue("sources", sources);
  for (const [flag, argument, about] of SOURCE_FLAGS) {
    command.option(`--${flag} ${argument}`, `${about}. Repeatable`, (value) =>
      sources.push({ flag, value: nonEmpty(value) }),
    );
  }
  const listed = (text: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...text.split(",").map((name) => nonEmpty(name).trim()),
  ];
  return command
    .option("--names <a,b>", "a name for each server. The first is the baseline", listed)
    .option("--header <name: value>", "for each --url. Repeatable", each)
    .option("--env <NAME=value>", "for each server that is started. Repeatable", each)
    .option(
      "--secret <NAME>",
      "a variable, header or flag whose value is never to be stored. Repeatable",
      names,
    )
    .option("--cwd <dir>", "where servers start: once for all, or once for each", each)
    .addOption(new Option("--revision <date>", "the MCP revision to ask for").choices(REVISIONS));
}

/** OpenAI's key is the model's only if that is the provider. Otherwise a server may have a use for it. */
export async function modelKeys(flags: AccessOptions): Promise<(string | undefined)[]> {
  const accesses = await Promise.all([readAccess(), readAccess(flags.provider)]);
  return [...accesses.map(({ key }) => key), ...(await headerSecrets(flags))];
}

export async function chooseTargets(flags: TargetFlags): Promise<Target[]> {
  const { sources, header = [], env = [], cwd = [], secret = [] } = flags;
  if (sources.length === 0) {
    const stray = (["header", "env", "cwd", "names"] as const).find((flag) => flags[flag]);
    if (stray)
      throw new InputError(`--${stray} is for your own servers. Add --server, --url or --config.`);
    return [];
  }
  return resolveTargets({
    sources,
    headers: header,
    env,
    cwd,
    names: flags.names,
    secretNames: secret,
    modelKeys: await modelKeys(flags),
  });
}

export const conditionOf = ({ name, spec }: Target): Condition => ({ name, path: spec, ...PLAIN });

/** Undefined for a built-in path. */
export const targetOf = (condition: Condition, targets: Target[]): Target | undefined =>
  isBuiltIn(condition) ? undefined : targets.find(({ name }) => name === serverOf(condition));

/** What is wrong with the servers that can't even be tried, if there are any. */
export function throwIfAnyInvalid(targets: Target[]): void {
  const problems = targets.flatMap(({ name, endpoint }) =>
    typeof endpoint === "string" ? [`${name}: ${endpoint}`] : [],
  );
  if (problems.length > 0) throw new InputError(problems.join("\n"));
}

/** In the order named, each once. */
export function pickConditions(names: string[], offered: Condition[]): Condition[] {
  const all = (name: string): boolean =>
    name === "all" && offered.every((each) => each.name !== name);
  return [
    ...new Set(
      names.flatMap((name) => (all(name) ? offered : [pickByName("condition", name, offered)])),
    ),
  ];
}
