import { DEFAULT_MARGIN } from "../../rig/analysis/stats/verdict.js";
import type { Condition } from "../../rig/core/condition.js";
import { withPath } from "../../rig/core/path.js";
import { systemOf, type Task, withInstructions } from "../../rig/core/suite.js";
import type { Plan } from "../../rig/experiment/plan.js";
import type { RunContext } from "../../rig/experiment/run.js";
import { firstTasks, tasksById, tasksUpTo } from "../../rig/experiment/tasks.js";
import type { RunRecord } from "../../rig/records/record.js";
import { distinct } from "../../rig/util/collections.js";
import { InputError } from "../../rig/util/errors.js";
import { sameJson } from "../../rig/util/json.js";
import type { SuiteFlags } from "../../scripts/flags/values.js";
import { warn } from "../../scripts/terminal/output.js";
import { chooseSubjects, type ModelFlags } from "../setup/models.js";
import type { ChosenSuite } from "../setup/suites.js";

export interface DesignFlags extends SuiteFlags, ModelFlags {
  n?: number;
  task?: string[];
  tasks?: number;
  untilVerdict?: boolean;
  margin?: number;
  dryRun?: boolean;
}

const DEFAULT_REPEATS = 5;
/** Tasks, or blocks of one task, that a sequential plan may go on to. */
const SEQUENTIAL_UNITS = 1000;

function chooseTasks(
  { task, tasks, untilVerdict, seed }: DesignFlags,
  { suite, fromFile }: ChosenSuite,
): Task[] {
  if (task) return tasksById(suite, seed, task);
  if (tasks) return firstTasks(suite, seed, tasks);
  if (fromFile) return tasksUpTo(suite, seed, Infinity);
  const first = firstTasks(suite, seed, 1);
  return untilVerdict ? tasksUpTo(suite, seed, SEQUENTIAL_UNITS) : first;
}

function tasksOfSources(sources: RunRecord[], { suite }: ChosenSuite, seed: number): Task[] {
  const foreign = sources.find((source) => source.suite !== suite.name);
  if (foreign)
    throw new InputError(`The runs to fork are of ${foreign.suite}. Give it as --suite.`);
  const tasks = tasksById(suite, seed, distinct(sources.map((source) => source.task)));
  const prompts = new Map(tasks.map(({ id, prompt }) => [id, prompt]));
  const changed = sources.find(
    ({ task, arm, prompt, system, instructions, resolvedCondition }) =>
      prompt !== prompts.get(task) ||
      system !==
        withInstructions(systemOf(suite, arm), resolvedCondition.instructions ? instructions : ""),
  );
  if (changed)
    throw new InputError(
      `The prompts of ${changed.task} have changed since it was recorded, so it can't be forked. Record it again.`,
    );
  return tasks;
}

export async function chooseDesign(
  flags: DesignFlags,
  chosen: ChosenSuite,
  conditions: Condition[],
  sources: RunRecord[] | undefined,
  restore: NonNullable<RunContext["restore"]>,
): Promise<Plan> {
  const { seed, untilVerdict, margin = DEFAULT_MARGIN } = flags;
  if (untilVerdict && conditions.length < 2)
    throw new InputError("--until-verdict needs two conditions or arms. Add one.");
  const restored = sources?.map((source) => restore(source, conditions[0] as Condition));
  const tasks = restored ? tasksOfSources(restored, chosen, seed) : chooseTasks(flags, chosen);
  const repeats =
    flags.n ?? (untilVerdict ? (tasks.length === 1 ? SEQUENTIAL_UNITS : 1) : DEFAULT_REPEATS);
  const subjects = await chooseSubjects(flags, chosen.suite, flags.dryRun === true);
  return {
    tasks,
    conditions,
    subjects,
    repeats,
    seed,
    sources,
    sequential: untilVerdict ? { margin } : undefined,
  };
}

export async function warnOfWastedForks(
  { conditions, sources }: Plan,
  { open, restore = (source) => source }: Pick<RunContext, "open" | "restore">,
): Promise<void> {
  for (const condition of sources ? conditions : []) {
    const { value: tools } = await withPath(await open(condition), (path) => path.list());
    if (sources?.some((source) => sameJson(restore(source, condition).tools, tools))) continue;
    warn(
      `The definitions of ${condition.name} differ from those recorded, so its runs start afresh, and forking saves nothing.`,
    );
  }
}
