import { basename, dirname } from "node:path";
import { type Spend, spendOf } from "../rig/analysis/spend.js";
import { recordFileIn } from "../rig/records/append.js";
import { SpendLog, spendLogIn } from "../rig/records/spend-log.js";
import { type Options, withOptions } from "./options/parse.js";
import { fromSchema, loadStored, noRecords } from "./setup/stored.js";

const spendShape = { from: fromSchema };

/** What stored runs have cost, by their records and by the spend logs beside them. */
export function spend(options: Options<typeof spendShape>): Promise<Spend> {
  return withOptions(spendShape, options, async ({ from, ...caller }) => {
    // Twin runs, from two commands that resumed one batch at once, share an id and were both paid for.
    const { runs, recordFiles } = await loadStored(
      from,
      caller,
      (run) => `${run.id} ${run.startedAt}`,
    );
    // The log is of the file that a command writes to, and not of other records that were put beside it.
    const logs = recordFiles
      .filter((file) => basename(file) === basename(recordFileIn(".")))
      .map((file) => spendLogIn(dirname(file)));
    const logged = new Map(logs.flatMap((file) => [...new SpendLog(file).spent()]));
    if (runs.length === 0 && logged.size === 0) throw noRecords(from);
    return spendOf(runs, logged);
  });
}
