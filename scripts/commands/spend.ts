import type { Command } from "commander";
import { spend } from "../../api/spend.js";
import { toMarkdown } from "../../rig/report/markdown.js";
import { spendTables } from "../../rig/report/sections/spend.js";
import { print, TO_STDERR } from "../terminal/output.js";

export function define(command: Command): void {
  command
    .description("Total what runs have cost, by model")
    .argument("[paths...]", "folders or files", ["runs"])
    .action(async (from: string[]) => {
      print(toMarkdown(spendTables(await spend({ from, ...TO_STDERR }))));
    });
}
