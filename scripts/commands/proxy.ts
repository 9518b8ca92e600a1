import type { Command } from "commander";
import { fromShell } from "../../api/setup/secrets.js";
import { choicesIn, toFault } from "../../client/faults/notation.js";
import { FaultSchedule } from "../../client/faults/schedule.js";
import { refuseUnsupportedFaults } from "../../client/faults/wires.js";
import { runProxy } from "../../client/proxy/relay.js";
import { secretsInArguments, secretsInText } from "../../client/targets/embedded-secrets.js";
import { classifyAll } from "../../client/targets/values.js";
import { openFrameLog } from "../../rig/records/frame-log.js";
import { classify, isNamed, soughtIn, suggestsSecret } from "../../rig/secrets/classify.js";
import type { Secret } from "../../rig/secrets/conceal.js";
import { RigFailure } from "../../rig/util/errors.js";
import { startChild } from "../../rig/util/processes/child.js";
import { each, names, nonEmpty, wholeNumber } from "../flags/values.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { warn } from "../terminal/output.js";

interface Flags {
  fault?: string[];
  seed: number;
  log?: string;
  secret?: string[];
}

/** A login sets PWD, XDG_SESSION_CLASS and the like, to plain words and paths. */
const isCredential = (name: string, value: string): boolean =>
  name !== "PWD" &&
  suggestsSecret(classify(["", value]).secret ? name : name.replace(/session/i, ""));

/** The whole environment is the server's, and most of it is no secret, so there must be a sign of one. */
function secretsOf(words: string[], named: string[] = []): Secret[] {
  const values = [
    ...secretsInArguments(words, named),
    ...(Object.entries(process.env) as Secret[]).flatMap(([name, value]) => [
      ...(isCredential(name, value) || isNamed(name, named)
        ? classifyAll([[name, value]], named)
        : []),
      ...secretsInText(value, named),
    ]),
  ];
  const others = named.filter((name) => !values.some((each) => isNamed(each.name, [name])));
  return [...soughtIn(values), ...others.map(fromShell)];
}

/** The statuses of SIGKILL and SIGTERM. */
const STOPPED = [137, 143];

async function proxy([command = "", ...args]: string[], flags: Flags): Promise<void> {
  const faults = (flags.fault ?? [])
    .flatMap((text) => choicesIn(text, "--fault").flat())
    .map((item) => toFault(item));
  refuseUnsupportedFaults("the proxy's server", "stdio", faults);
  const secrets = secretsOf([command, ...args], flags.secret);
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
  await runProxy({
    client,
    server,
    schedule: new FaultSchedule(faults, { seed: flags.seed }),
    log,
    warn,
  });
  process.stdin.destroy();
  const { status, summary } = await server.ended;
  if (summary.startsWith("could not be started"))
    throw new RigFailure(`The server ${summary}. Check the command after --.`);
  // Our own signals, sent because the client had left, are no failure of the server's.
  process.exitCode ??= clientLeft && STOPPED.includes(status) ? 0 : status;
}

export function define(command: Command): void {
  command
    .description(
      "Stand between any MCP client and a stdio server, with faults and a log of the frames",
    )
    .usage("[options] -- <command...>")
    .argument("<command...>", "the server's command and its arguments")
    .option("--fault <a,b>", "faults, which all apply, such as crash:call=3. Repeatable", each)
    .option("--seed <n>", "for faults that go by chance", wholeNumber(0), 1)
    .option("--log <file>", "append each frame here, for probe --calls to read", nonEmpty)
    .option(
      "--secret <NAME>",
      "a variable or flag whose value is to be kept out of the log. Repeatable",
      names,
    )
    .passThroughOptions()
    .action(proxy);
}
