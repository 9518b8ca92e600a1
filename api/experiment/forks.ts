// Which recorded runs a fork or a replay starts from.

import type { Condition } from "../../rig/core/condition.js";
import { isExcluded, type RunRecord } from "../../rig/records/record.js";
import { distinct } from "../../rig/util/collections.js";
import { InputError } from "../../rig/util/errors.js";
import { sameJson } from "../../rig/util/json.js";
import { log } from "../../scripts/terminal/output.js";
import { loadRecords, noRecords } from "../setup/stored.js";

/** Each flag that a fork must share with its source. */
const HELD = {
  arm: (record) => record.arm,
  seed: (record) => record.seed,
  model: (record) => record.model,
  effort: (record) => record.effort ?? undefined,
  maxTokens: (record) => record.settings.maxTokens ?? undefined,
  turnCap: (record) => record.settings.turnCap,
} satisfies Record<string, (record: RunRecord) => unknown>;

type Held = { [Flag in keyof typeof HELD]?: unknown };

export function ofCondition(records: RunRecord[], name: string): RunRecord[] {
  const found = records.filter((record) => record.condition === name);
  if (found.length > 0) return found;
  throw new InputError(
    `No run is of ${name}. These are of ${distinct(records.map((record) => record.condition)).join(", ")}.`,
  );
}

/** The runs with no fault on the target's own path, as they share the most with it. Else the baseline's. */
function likeliestSource(records: RunRecord[], target: Condition | undefined): string {
  const plain = records.filter(({ resolvedCondition: { faults } }) => faults.length === 0);
  const samePath = plain.find(
    (record) =>
      record.condition !== target?.name && sameJson(record.resolvedCondition.path, target?.path),
  );
  const baseline = records.find((record) => record.condition === record.batchConditions?.[0]);
  return ((samePath ?? baseline ?? records[0]) as RunRecord).condition;
}

/** `given` holds only the flags that the user typed. They pick among the runs, which then set the rest. */
export async function forkSources(
  from: string,
  given: Held & { baseline?: string; task?: string[] },
  target: Condition | undefined,
): Promise<{ sources: RunRecord[]; held: Held }> {
  const all = await loadRecords([from], (record) => !isExcluded(record) && !record.fork);
  if (all.length === 0) throw noRecords([from]);
  let sources = ofCondition(all, given.baseline ?? likeliestSource(all, target));
  const held: Held = {};
  for (const [flag, read] of Object.entries(HELD) as [
    keyof Held,
    (record: RunRecord) => unknown,
  ][]) {
    const values = distinct(sources.map(read));
    const option = `--${flag.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
    held[flag] = given[flag] ?? values[0];
    if (!values.includes(held[flag]) || (given[flag] === undefined && values.length > 1)) {
      throw new InputError(
        `A fork keeps its source's ${option}, and the runs in ${from} have ${values.map((value) => value ?? "none").join(", ")}. Pick one of those.`,
      );
    }
    sources = sources.filter((record) => read(record) === held[flag]);
  }
  if (given.task) sources = sources.filter((record) => given.task?.includes(record.task));
  const [first] = sources;
  if (!first) throw new InputError(`No run in ${from} is of those tasks. Leave --task out.`);
  log(
    `Forking ${sources.length} of the runs of ${first.condition}. --baseline picks another condition.`,
  );
  return { sources, held };
}
