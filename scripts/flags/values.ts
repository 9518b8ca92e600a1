import { type Command, InvalidArgumentError } from "commander";
import type { Shard } from "../../rig/experiment/plan.js";

export function wholeNumber(min: number, max = 2 ** 30): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export function nonEmpty(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It can't be empty.");
  return text;
}

/** For a flag that may be repeated. */
export const each = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** For a flag that takes `a,b` and may be repeated. */
export function names(text: string, earlier: string[] = []): string[] {
  const given = text.split(",").map((name) => name.trim());
  if (given.every((name) => name === "")) throw new InvalidArgumentError("Give at least one name.");
  return [...new Set([...earlier, ...given.filter((name) => name !== "")])];
}

export interface SuiteFlags {
  suite: string;
  seed: number;
}

export function addSuiteFlags(command: Command): Command {
  return command
    .option(
      "--suite <name>",
      "a built-in suite, your own .ts or .js suite, or a tasks file",
      "fleet",
    )
    .option("--seed <n>", "the seed of the suite's data and tasks", wholeNumber(0), 1);
}

export const addDataFlag = (command: Command): Command =>
  command.option(
    "--data <file>",
    "your own tasks, for a suite that takes them, such as grounding's posts",
    nonEmpty,
  );

export function addOutFlag(command: Command, folder = "runs"): Command {
  return command.option("--out <dir>", "the folder to write to", nonEmpty, folder);
}

export function dollars(text: string): number {
  if (/^\$?(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text.replace("$", ""));
  throw new InvalidArgumentError("Give US dollars, such as 2.50.");
}

/** As a share. From 0.5 to 1, a bare number could be a share or points. */
export function margin(text: string): number {
  const value = /^(\d+\.?\d*|\.\d+)%?$/.test(text) ? Number.parseFloat(text) : 0;
  const share = text.endsWith("%") || value > 1 ? value / 100 : value < 0.5 ? value : 0;
  if (share > 0 && share < 1) return share;
  if (value >= 0.5 && value <= 1)
    throw new InvalidArgumentError(
      `That could be a share or a percentage. Give it with its sign, such as ${value}%.`,
    );
  throw new InvalidArgumentError("Give a percentage above 0 and below 100, such as 10%.");
}

export function shard(text: string): Shard {
  const [, number = 0, of = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (number >= 1 && number <= of) return { number, of };
  throw new InvalidArgumentError("Give i/n, with i from 1 to n, such as 2/4.");
}
