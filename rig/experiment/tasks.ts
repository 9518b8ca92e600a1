import type { Suite, Task } from "../core/suite.js";
import { InputError } from "../util/errors.js";

/** A suite's tasks may be endless, so a search by id has to stop somewhere. */
const SEARCH_LIMIT = 10_000;
const IDS_LISTED = 20;

/** The first so many, or all if there are fewer. It stops sooner once it has each of `wanted`. */
export function tasksUpTo(suite: Suite, seed: number, count: number, wanted?: string[]): Task[] {
  const taken = new Map<string, Task>();
  const missing = wanted && new Set(wanted);
  for (const task of suite.tasks(seed)) {
    if (typeof task?.id !== "string" || typeof task.prompt !== "string" || taken.has(task.id)) {
      throw new InputError(
        `Task ${taken.size + 1} of ${suite.name} needs a prompt, and an id that no other has. Both are strings.`,
      );
    }
    missing?.delete(task.id);
    if (taken.set(task.id, task).size === count || missing?.size === 0) break;
  }
  return [...taken.values()];
}

export function firstTasks(suite: Suite, seed: number, count: number): Task[] {
  const tasks = tasksUpTo(suite, seed, count);
  if (tasks.length === count) return tasks;
  throw new InputError(
    `${suite.name} has only ${tasks.length} tasks for seed ${seed}. Ask for fewer.`,
  );
}

export function tasksById(suite: Suite, seed: number, ids: string[]): Task[] {
  const tasks = tasksUpTo(suite, seed, SEARCH_LIMIT, ids);
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return ids.map((id) => {
    const found = byId.get(id);
    if (found) return found;
    const listed = tasks.slice(0, IDS_LISTED).map((task) => task.id);
    const more = tasks.length > IDS_LISTED ? ", and so on" : "";
    throw new InputError(`Unknown task "${id}". Valid tasks: ${listed.join(", ")}${more}.`);
  });
}
