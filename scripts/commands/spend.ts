import { basename, dirname } from "node:path";
import type { Command } from "commander";
import { loadStored, noRecords } from "../../api/setup/stored.js";
import { spendOf } from "../../rig/analysis/spend.js";
import { recordFileIn } from "../../rig/records/append.js";
import { SpendLog, spendLogIn } from "../../rig/records/spend-log.js";
import { toMarkdown } from "../../rig/report/markdown.js";
import { spendTables } from "../../rig/report/sections/spend.js";
import { print } from "../terminal/output.js";

async function spend(paths: string[]): Promise<void> {
  // Twin runs, from two commands that resumed one batch at once, share an id and were both paid for.
  const { runs, recordFiles } = await loadStored(
    paths,
    ({ id, startedAt }) => `${id} ${startedAt}`,
  );
  // The log is of the file that a command writes to, and not of other records that were put beside it.
  const logs = recordFiles
    .filter((file) => basename(file) === basename(recordFileIn(".")))
    .map((file) => spendLogIn(dirname(file)));
  const logged = new Map(logs.flatMap((file) => [...new SpendLog(file).spent()]));
  if (runs.length === 0 && logged.size === 0) throw noRecords(paths);
  print(toMarkdown(spendTables(spendOf(runs, logged))));
}

export function define(command: Command): void {
  command
    .description("Total what runs have cost, by model")
    .argument("[paths...]", "folders or files", ["runs"])
    .action(spend);
}
