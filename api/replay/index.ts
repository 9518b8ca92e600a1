import { isExcluded } from "../../rig/records/record.js";
import type { ReplayRow } from "../../rig/replay/replay.js";
import { InputError } from "../../rig/util/errors.js";
import { type Options, withOptions } from "../options/parse.js";
import { text, toggle } from "../options/values.js";
import { asRecorded, chooseConditions, conditionShape } from "../setup/conditions.js";
import { fromSchema, loadRecords, noRecords, ofCondition } from "../setup/stored.js";
import { chooseTargets } from "../setup/targets.js";
import { replayer, replayerShape } from "./replayer.js";

export const replayShape = {
  ...replayerShape,
  ...conditionShape,
  /** Folders or files of records. */
  from: fromSchema,
  /** Replays only the runs of this condition. */
  baseline: text.optional(),
  skipDefinitions: toggle,
};
export type ReplayOptions = Options<typeof replayShape>;

export interface ReplayResult {
  runs: ReplayRow[];
}

export function replay(options: ReplayOptions): Promise<ReplayResult> {
  return withOptions(replayShape, options, async (settings) => {
    const { condition, baseline } = settings;
    const targets = await chooseTargets(settings);
    if (!(condition || settings.conditions || settings.fault || targets.length > 0))
      throw new InputError(
        "Name the path to replay down, with --condition or a server of your own.",
      );
    const conditions = await chooseConditions(settings, targets);
    const replayDown = replayer(settings, targets);
    const all = await loadRecords(settings.from, settings, (record) => !isExcluded(record));
    if (all.length === 0) throw noRecords(settings.from);
    const records = baseline ? ofCondition(all, baseline) : all;
    const runs: ReplayRow[] = [];
    for (const [index, record] of records.entries()) {
      const { id, task, condition: from, resolvedCondition: recorded } = record;
      settings.progress(`[${index + 1}/${records.length}] ${from}, ${task}`);
      // Of several servers given, the run's own is there to show what is unstable.
      const others =
        condition || conditions.length === 1
          ? conditions
          : conditions.filter(({ name }) => name !== from);
      for (const target of others) {
        const protocolErrors = target.protocolErrors ?? recorded.protocolErrors;
        const down = asRecorded({ ...target, protocolErrors }, recorded);
        runs.push({ id, task, from, condition: target.name, ...(await replayDown(record, down)) });
      }
    }
    return { runs };
  });
}
