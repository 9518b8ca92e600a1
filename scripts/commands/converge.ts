import type { Command } from "commander";
import { converge, USAGE } from "../../suites/gate/program/converge.js";

export function define(command: Command): void {
  command
    .description(
      "Bring a folder in line with a YAML contract: the program that the gate suite wraps",
    )
    .usage(USAGE)
    .argument("[arguments...]")
    .allowUnknownOption()
    .action(converge);
}
