import type { Command } from "commander";
import { describeRun } from "../../api/experiment/run.js";
import { addArmFlag, inSuite } from "../../api/setup/arms.js";
import { addModelFlags, chooseSubject, type ModelFlags } from "../../api/setup/models.js";
import { chooseSuiteWithTools, withData } from "../../api/setup/suites.js";
import { DIRECT } from "../../client/conditions/built-in.js";
import { pathsTo } from "../../client/paths/open.js";
import { SpendTally } from "../../rig/analysis/spend.js";
import { titleOf } from "../../rig/core/condition.js";
import type { Task } from "../../rig/core/suite.js";
import { performRun } from "../../rig/experiment/run.js";
import { firstTasks, tasksById } from "../../rig/experiment/tasks.js";
import { SCRIPTED } from "../../rig/models/scripted.js";
import { isExcluded } from "../../rig/records/record.js";
import { describeTurn } from "../../rig/report/run-text.js";
import { addDataFlag, addSuiteFlags, type SuiteFlags } from "../flags/values.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { print } from "../terminal/output.js";

interface Flags extends SuiteFlags, ModelFlags {
  task?: string;
  arm?: string;
  data?: string;
}

async function smoke(flags: Flags): Promise<void> {
  const { seed } = flags;
  const chosen = await withData(await chooseSuiteWithTools(flags.suite, seed), flags.data);
  const { suite } = chosen;
  const [task] = (
    flags.task ? tasksById(suite, seed, [flags.task]) : firstTasks(suite, seed, 1)
  ) as [Task];
  const [condition = DIRECT] = inSuite(suite, [DIRECT], {
    arm: flags.arm ? [flags.arm] : undefined,
  });
  const subject = await chooseSubject(flags, suite);
  const signal = abortOnInterrupt();
  const who = subject.name === SCRIPTED ? `${SCRIPTED} (a program, not a model)` : subject.name;
  print(`${task.id} on ${titleOf(condition)}, with ${who}\n${task.prompt}\n\n`);
  const { record, error } = await performRun(
    { task, condition, subject, repeat: 0, index: 0 },
    {
      suite,
      seed,
      stamp: () => ({ id: "smoke", batch: "smoke" }),
      open: pathsTo(chosen, seed),
      signal,
      onTurn: (turn, number) => print(describeTurn(turn, number)),
    },
  );
  const expected = record.expected ? ` Expected: ${record.expected}.` : "";
  print(`Result: ${describeRun(record)}.${expected} Spent: ${new SpendTally().add(record)}\n`);
  signal.throwIfAborted();
  if (isExcluded(record)) throw error;
}

export function define(command: Command): void {
  command
    .description("Make one run on the direct path, printed turn by turn and not recorded")
    .option("--task <id>", "the task (default: the suite's first)");
  addDataFlag(addArmFlag(addSuiteFlags(addModelFlags(command)))).action(smoke);
}
