#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError, RigFailure } from "../rig/util/errors.js";
import { RIG_VERSION } from "../rig/util/package.js";
import { isOutOfSpace, remedyFor } from "../rig/util/write-error.js";
import { EXAMPLES, examplesText } from "./flags/examples.js";
import { refuseFlagsTakenByNpm } from "./flags/npm.js";
import { abortWork, interrupted } from "./terminal/abort.js";
import { log } from "./terminal/output.js";
import { guardStreams } from "./terminal/streams.js";

type Define = (command: Command) => void;

const COMMANDS: Record<keyof typeof EXAMPLES, () => Promise<Define>> = {
  start: async () => (await import("./commands/start.js")).define,
  smoke: async () => (await import("./commands/smoke.js")).define,
  experiment: async () => (await import("./commands/experiment.js")).define,
  probe: async () => (await import("./commands/probe.js")).define,
  report: async () => (await import("./commands/report.js")).define,
  replay: async () => (await import("./commands/replay.js")).define,
  proxy: async () => (await import("./commands/proxy.js")).define,
  guardrail: async () => (await import("./commands/guardrail.js")).define,
  converge: async () => (await import("./commands/converge.js")).define,
  spend: async () => (await import("./commands/spend.js")).define,
  server: async () => (await import("./commands/server.js")).define,
  "server:raw": async () => (await import("./commands/server.js")).defineRaw,
  model: async () => (await import("./commands/model.js")).define,
};

/** The system refused a file, which is no bug of ours. */
const isFileError = (error: unknown): error is Error =>
  error instanceof Error && "syscall" in error && ("path" in error || isOutOfSpace(error));

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const signalled = interrupted();
  if (signalled) {
    log("Interrupted.");
    return signalled;
  }
  if (isFileError(error)) {
    log(`error: Can't use a file (${error.message}). ${remedyFor(error)}.`);
    return 2;
  }
  if (!(error instanceof InputError || error instanceof RigFailure)) throw error;
  log(`error: ${error.message}`);
  return error instanceof InputError ? 2 : 1;
}

guardStreams();

const program = new Command("wirerig")
  .description("Measure what serving an agent's tools over MCP changes")
  .version(RIG_VERSION)
  .addHelpText("after", examplesText([EXAMPLES.start[0], EXAMPLES.probe[0]]))
  .enablePositionalOptions()
  .exitOverride()
  .showHelpAfterError();
program.hook("preAction", (_, command) => refuseFlagsTakenByNpm(command));
const asked = process.argv[2] ?? "";
for (const [name, load] of Object.entries(COMMANDS)) {
  // Only the command that was asked for is loaded, so that a server's start-up is its own.
  if (name !== asked && Object.hasOwn(COMMANDS, asked)) continue;
  const examples = examplesText(EXAMPLES[name as keyof typeof EXAMPLES]);
  (await load())(program.command(name).addHelpText("after", examples));
}
try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error) || process.exitCode;
  // Runs under way would go on spending, with nothing left to record them.
  abortWork();
}
