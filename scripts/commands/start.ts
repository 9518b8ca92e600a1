import type { Command } from "commander";
import { start, startShape } from "../../api/start.js";
import { addFlags } from "../flags/add.js";
import { modelFlags } from "../flags/model.js";
import { SUITE_FLAGS } from "../flags/suite.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { failOn, print, TO_STDERR } from "../terminal/output.js";

const FLAGS = {
  "--n <n>": "runs under each condition",
  ...modelFlags(),
  ...SUITE_FLAGS,
  "--out <dir>": "the folder to write to",
};

export function define(command: Command): void {
  addFlags(command, startShape, FLAGS)
    .description(
      "Run the probe and the study's seven conditions, print the report, and write it as a page",
    )
    .action(async (options) => {
      const result = await start({ ...options, ...TO_STDERR, signal: abortOnInterrupt() });
      print(result.text);
      failOn(result.failures);
      print(`\nOpen this report as a page, with its plots and runs: ${result.page}\n`);
    });
}
