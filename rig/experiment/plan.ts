import { createHash } from "node:crypto";
import type { Condition } from "../core/condition.js";
import type { Model } from "../core/model.js";
import type { Suite, Task } from "../core/suite.js";
import type { Prices } from "../models/prices.js";
import type { Provider } from "../models/providers.js";
import type { RunRecord } from "../records/record.js";
import { seededRandom } from "../util/random.js";

/** A model's client, and what a record says about the model. */
export interface ModelSetup {
  client: Model;
  name: string;
  /** Whose API it is reached by. Absent for a program. */
  provider?: Provider;
  effort: string | null;
  endpoint: string | null;
  maxTokens: number | null;
  turnCap: number;
  prices: Prices;
}

export interface Plan {
  tasks: Task[];
  /** The first is the baseline, unless there are `parents`. */
  conditions: Condition[];
  models: ModelSetup[];
  repeats: number;
  seed: number;
  /** Stop at a verdict, by this margin. */
  sequential?: { margin: number };
  /** Recorded runs to fork. Each makes one block, in place of `repeats`. */
  parents?: RunRecord[];
}

interface Occasion {
  task: Task;
  repeat: number;
  /** The recorded run that this one is a fork of. */
  parent?: RunRecord;
}

export interface PlannedRun extends Occasion {
  condition: Condition;
  model: ModelSetup;
  /** Its place in the whole plan, from 0. */
  index: number;
}

export function runCount({ tasks, conditions, models, repeats, parents }: Plan): number {
  return (parents?.length ?? tasks.length * repeats) * conditions.length * models.length;
}

function* occasionsOf({ tasks, repeats, seed, sequential, parents }: Plan): Generator<Occasion> {
  if (parents) {
    const byId = new Map(tasks.map((task) => [task.id, task]));
    for (const parent of parents)
      yield { task: byId.get(parent.task) as Task, repeat: parent.repeat, parent };
  } else if (sequential) {
    // Whichever task it stops at, those before must be a fair sample of them all, and complete.
    for (const task of seededRandom(seed, "tasks").shuffle(tasks)) {
      for (let repeat = 0; repeat < repeats; repeat += 1) yield { task, repeat };
    }
  } else {
    for (let repeat = 0; repeat < repeats; repeat += 1) {
      for (const task of tasks) yield { task, repeat };
    }
  }
}

export interface Shard {
  /** From 1. */
  number: number;
  of: number;
}

/**
 * Blocks of one run for each condition and model, in seeded order. Drift in the model or the machine
 * then falls on all alike, and a batch that ends early is still nearly balanced. A shard gets whole
 * blocks.
 */
export function* planRuns(
  plan: Plan,
  { number, of }: Shard = { number: 1, of: 1 },
): Generator<PlannedRun> {
  const random = seededRandom(plan.seed, "plan");
  const cells = plan.models.flatMap((model) =>
    plan.conditions.map((condition) => ({ model, condition })),
  );
  let block = 0;
  for (const occasion of occasionsOf(plan)) {
    const runs = random
      .shuffle(cells)
      .map((cell, place) => ({ ...occasion, ...cell, index: block * cells.length + place }));
    if (block % of === number - 1) yield* runs;
    block += 1;
  }
}

/** With its answer key, so that runs graded by an older one are not resumed. */
function identityOf(task: Task): unknown {
  try {
    return JSON.stringify(task, (_, value) => (value instanceof RegExp ? String(value) : value));
  } catch {
    return [task.id, task.prompt];
  }
}

/** Leaves out how the runs are made: the endpoint's address, the concurrency and the budget. */
export function planId(suite: Suite, plan: Plan): string {
  const { tasks, models, parents, conditions, repeats, seed, sequential } = plan;
  const identity = [
    [suite.name, suite.system, conditions, repeats, seed, sequential, ...(suite.arms ?? [])],
    tasks.map(identityOf),
    models.map((each) => [each.name, each.effort, each.maxTokens, each.turnCap]),
    parents?.map(({ id }) => id),
  ];
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, 16);
}
