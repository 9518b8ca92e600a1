// What an experiment does for a user's own servers that a built-in path doesn't need.

import { CONDITIONS } from "../../client/conditions/built-in.js";
import { unsentInstructions } from "../../rig/analysis/warnings.js";
import { type Condition, isBuiltIn, type OpenPath, serverOf } from "../../rig/core/condition.js";
import { withPath } from "../../rig/core/path.js";
import type { Suite, Task } from "../../rig/core/suite.js";
import { listed } from "../../rig/core/tools.js";
import type { Plan } from "../../rig/experiment/plan.js";
import type { ModelSetup, RunContext } from "../../rig/experiment/run.js";
import type { AccessOptions } from "../../rig/models/access.js";
import { rejectionsOf } from "../../rig/probe/findings/index.js";
import type { PathProbe } from "../../rig/probe/format.js";
import { inspectPath } from "../../rig/probe/inspect.js";
import { type Conceal, concealer } from "../../rig/secrets/conceal.js";
import { distinct, groupBy } from "../../rig/util/collections.js";
import { InputError, pickByName, RigFailure } from "../../rig/util/errors.js";
import { startChild } from "../../rig/util/processes/child.js";
import { someOf } from "../../rig/util/text.js";
import { warn } from "../../scripts/terminal/output.js";
import { modelKeys } from "../setup/targets.js";

/** A gateway passes a request for Claude on. A local server that speaks the same API takes any schema. */
const followsAnthropicRules = ({ provider, name, endpoint }: ModelSetup): boolean =>
  provider === "anthropic" && (name.includes("claude") || endpoint === "https://api.anthropic.com");

/** A check on a tool that isn't there would fail every run, or pass every one. */
function unknownToolsIn(suite: Suite, tasks: Task[], paths: PathProbe[], own: string[]): string[] {
  const offered = distinct([
    ...own,
    ...paths.flatMap((path) =>
      [...(path.tools ?? []), ...(path.catalog?.tools ?? [])].map(({ name }) => name),
    ),
  ]);
  const unknown = distinct(tasks.flatMap((task) => suite.checkedTools?.(task) ?? [])).filter(
    (name) => !offered.includes(name),
  );
  if (unknown.length === 0) return [];
  return [
    `The checks of ${suite.name} name ${someOf(unknown)}, which no server lists. Use one of ${someOf(offered, 20)}, or remove the check.`,
  ];
}

/** Throws, before anything is spent, if a server doesn't start, or its tools can't serve these runs. */
export async function checkServers(
  servers: Condition[],
  { subjects, conditions, tasks }: Plan,
  { suite, seed, open, signal, secrets = [] }: Omit<RunContext, "stamp">,
): Promise<void> {
  const conceal = concealer(secrets);
  const expected = listed(suite.createTools({ seed, arm: suite.arms?.[0]?.name })).map(
    ({ name }) => name,
  );
  const problems: string[] = [];
  const paths: PathProbe[] = [];
  for (const condition of servers) {
    const inspection = await inspectPath(condition, () => [], { open, signal });
    const { name, error, tools } = inspection.path;
    paths.push(inspection.path);
    if (error) problems.push(`${name}: ${error}`);
    for (const { code, tool, message } of await rejectionsOf(inspection)) {
      const rejection = `${name}: ${code} on ${tool}. ${message}`;
      // With two tools of one name, no call can say which is meant.
      if (subjects.some(followsAnthropicRules) || code === "duplicate_name")
        problems.push(rejection);
      else warn(conceal(`${rejection} These runs don't go to that API, so they go ahead.`));
    }
    const missing = tools
      ? expected.filter((wanted) => !tools.some((tool) => tool.name === wanted))
      : [];
    if (missing.length > 0)
      warn(`The tasks of ${suite.name} use ${someOf(missing)}, which ${name} doesn't list.`);
  }
  if (problems.length > 0)
    throw new RigFailure(conceal(["No run was started.", ...problems].join("\n")));
  const [unknown] = unknownToolsIn(suite, tasks, paths, conditions.some(isBuiltIn) ? expected : []);
  if (unknown) throw new InputError(conceal(unknown));
  const unsent = paths.filter(({ name }) =>
    conditions.some((each) => serverOf(each) === name && !each.instructions),
  );
  const kinds = groupBy(unsent, ({ catalog }) => catalog?.instructions ?? "");
  if (kinds.length > 1) warn(unsentInstructions(kinds.map(([first]) => first.name)));
}

/** Throws if a fault of the user's waits for a tool that its path doesn't have. */
export async function checkTriggers(conditions: Condition[], open: OpenPath): Promise<void> {
  const builtIn = new Set(CONDITIONS.flatMap(({ faults }) => faults));
  const toolsOf = ({ faults }: Condition): string[] =>
    faults.flatMap((fault) => (builtIn.has(fault) ? [] : (fault.at.tool ?? [])));
  for (const alike of groupBy(
    conditions.filter((each) => toolsOf(each).length > 0),
    ({ path, arm }) => [path, arm],
  )) {
    const { value: offered } = await withPath(await open(alike[0]), async (path) => {
      const tools = await path.list();
      return (await path.describe?.())?.tools ?? tools;
    });
    for (const tool of alike.flatMap(toolsOf)) pickByName("tool", tool, offered);
  }
}

/** Runs a shell command before each path is opened, without any variable that holds the model's key. */
export async function resetting(
  open: OpenPath,
  { reset: line, ...flags }: AccessOptions & { reset?: string },
  conceal: Conceal,
  signal: AbortSignal,
): Promise<OpenPath> {
  if (!line) return open;
  const keys = await modelKeys(flags);
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name, value]) =>
        !name.startsWith("ANTHROPIC_") && !keys.some((key) => key && value?.includes(key)),
    ),
  );
  return async (condition, occasion) => {
    signal.throwIfAborted();
    const child = startChild(
      { command: line, args: [], shell: true },
      { ...env, WIRERIG_CONDITION: condition.name, WIRERIG_SERVER: serverOf(condition) },
    );
    const stop = (): void => void child.stop();
    signal.addEventListener("abort", stop);
    child.stdin.end();
    child.stdout.resume();
    const { ok, summary } = await child.ended;
    signal.removeEventListener("abort", stop);
    if (!ok)
      throw new RigFailure(conceal(`The --reset command ${summary}\nNo further run was started.`));
    return open(condition, occasion);
  };
}
