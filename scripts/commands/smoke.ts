import type { Command } from "commander";
import { smoke, smokeShape } from "../../api/smoke.js";
import { addFlags } from "../flags/add.js";
import { modelFlags } from "../flags/model.js";
import { ARM_FLAG, DATA_FLAG, SUITE_FLAGS } from "../flags/suite.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { print, TO_STDERR } from "../terminal/output.js";

const FLAGS = {
  "--task <id>": "the task (default: the suite's first)",
  ...modelFlags(),
  ...SUITE_FLAGS,
  ...ARM_FLAG,
  ...DATA_FLAG,
};

export function define(command: Command): void {
  addFlags(command, smokeShape, FLAGS)
    .description("Make one run on the direct path, printed turn by turn and not recorded")
    .action((options) => smoke({ ...options, ...TO_STDERR, signal: abortOnInterrupt() }, print));
}
