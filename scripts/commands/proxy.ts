import type { Command } from "commander";
import { z } from "zod";
import { listOf, names, text, wholeNumber } from "../../api/options/values.js";
import { choicesIn, toFault } from "../../client/faults/notation.js";
import { FaultSchedule } from "../../client/faults/schedule.js";
import { refuseUnsupportedFaults } from "../../client/faults/wires.js";
import { runProxy } from "../../client/proxy/relay.js";
import { secretsOfProxied } from "../../client/targets/proxied-secrets.js";
import { openFrameLog } from "../../rig/records/frame-log.js";
import { RigFailure } from "../../rig/util/errors.js";
import { startChild } from "../../rig/util/processes/child.js";
import { addFlags } from "../flags/add.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { warn } from "../terminal/output.js";

const shape = {
  fault: listOf(z.string()),
  seed: wholeNumber(0).default(1),
  log: text.optional(),
  secret: names,
};

const FLAGS = {
  "--fault <a,b>": "faults, which all apply, such as crash:call=3. Repeatable",
  "--seed <n>": "for faults that go by chance",
  "--log <file>": "append each frame here, for probe --calls to read",
  "--secret <NAME>": "a variable or flag whose value is to be kept out of the log. Repeatable",
};

/** The statuses of SIGKILL and SIGTERM. */
const STOPPED = [137, 143];

async function proxy([command = "", ...args]: string[], given: unknown): Promise<void> {
  const flags = z.object(shape).parse(given);
  const faults = (flags.fault ?? [])
    .flatMap((text) => choicesIn(text, "--fault").flat())
    .map((item) => toFault(item));
  refuseUnsupportedFaults("the proxy's server", "stdio", faults);
  const secrets = secretsOfProxied([command, ...args], flags.secret);
  const log = flags.log ? openFrameLog(flags.log, secrets, warn) : undefined;
  // The client chose this environment for its server.
  const { ANTHROPIC_API_KEY: key, ANTHROPIC_CUSTOM_HEADERS, ...env } = process.env;
  if (key)
    warn(
      "ANTHROPIC_API_KEY is kept from the server. If it needs a key, give it one under another name.",
    );
  const server = startChild({ command, args }, env);
  server.stderr.pipe(process.stderr);
  // A failed pipe stops reading, and the server would block on its next log line.
  process.stderr.on("error", () => server.stderr.resume());
  const stop = (): void => void server.stop();
  abortOnInterrupt().addEventListener("abort", stop);
  let clientLeft = false;
  process.stdout.once("error", () => {
    clientLeft = true;
    stop();
  });
  const client = { input: process.stdin, output: process.stdout };
  const schedule = new FaultSchedule(faults, { seed: flags.seed });
  await runProxy({ client, server, schedule, log, warn });
  process.stdin.destroy();
  const { started, status, summary } = await server.ended;
  if (!started) throw new RigFailure(`The server ${summary}. Check the command after --.`);
  // Our own signals, sent because the client had left, are no failure of the server's.
  process.exitCode ??= clientLeft && STOPPED.includes(status) ? 0 : status;
}

export function define(command: Command): void {
  addFlags(command, shape, FLAGS)
    .description(
      "Stand between any MCP client and a stdio server, with faults and a log of the frames",
    )
    .usage("[options] -- <command...>")
    .argument("<command...>", "the server's command and its arguments")
    .passThroughOptions()
    .action(proxy);
}
