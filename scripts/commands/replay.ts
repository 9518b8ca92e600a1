import type { Command } from "commander";
import { ofCondition } from "../../api/experiment/forks.js";
import { addReplayFlags, type ReplayFlags, replayer } from "../../api/replay/replayer.js";
import {
  addConditionFlags,
  asRecorded,
  type ConditionFlags,
  chooseConditions,
} from "../../api/setup/conditions.js";
import { loadRecords, noRecords } from "../../api/setup/stored.js";
import { chooseTargets } from "../../api/setup/targets.js";
import { isExcluded } from "../../rig/records/record.js";
import type { ReplayRow } from "../../rig/replay/replay.js";
import { toJson } from "../../rig/report/json.js";
import { toMarkdown } from "../../rig/report/markdown.js";
import { replayTables } from "../../rig/report/sections/replay.js";
import { InputError } from "../../rig/util/errors.js";
import { names, nonEmpty } from "../flags/values.js";
import { log, print } from "../terminal/output.js";

interface Flags extends ReplayFlags, ConditionFlags {
  baseline?: string;
  json?: boolean;
}

async function replay(paths: string[], flags: Flags): Promise<void> {
  const targets = await chooseTargets(flags);
  if (![flags.condition, flags.conditions, flags.fault].some(Boolean) && targets.length === 0)
    throw new InputError("Name the path to replay down, with --condition or a server of your own.");
  const conditions = await chooseConditions(flags, targets);
  const replayDown = replayer(flags, targets);
  const all = await loadRecords(paths, (record) => !isExcluded(record));
  if (all.length === 0) throw noRecords(paths);
  const records = flags.baseline ? ofCondition(all, flags.baseline) : all;
  const runs: ReplayRow[] = [];
  for (const [index, record] of records.entries()) {
    const { id, task, condition: from } = record;
    log(`[${index + 1}/${records.length}] ${from}, ${task}`);
    // Of several servers given, the run's own is there to show what is unstable.
    const others =
      flags.condition || conditions.length === 1
        ? conditions
        : conditions.filter(({ name }) => name !== from);
    const { resolvedCondition: recorded } = record;
    for (const target of others) {
      const protocolErrors = target.protocolErrors ?? recorded.protocolErrors;
      const replayed = await replayDown(
        record,
        asRecorded({ ...target, protocolErrors }, recorded),
      );
      runs.push({ id, task, from, condition: target.name, ...replayed });
    }
  }
  print(flags.json ? toJson({ runs }) : toMarkdown(replayTables(runs)));
}

export function define(command: Command): void {
  command
    .description(
      "Send recorded calls down another path, and show where the model would have read something else",
    )
    .argument("<paths...>", "folders or files of records")
    .option("--condition <a,b>", "the paths to replay down (default: your servers)", names)
    .option("--baseline <condition>", "replay only the runs of this condition", nonEmpty)
    .option("--skip-definitions", "go on to the results even if the definitions differ")
    .option("--json", "print each run's divergence");
  addReplayFlags(addConditionFlags(command)).action(replay);
}
