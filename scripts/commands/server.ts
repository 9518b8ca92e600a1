import { type Command, Option } from "commander";
import { addArmFlag, chooseArm } from "../../api/setup/arms.js";
import { chooseSuiteWithTools } from "../../api/setup/suites.js";
import { hostSuite, type ServerKind } from "../../servers/host.js";
import { serveOnStdio } from "../../servers/stdio.js";
import { addSuiteFlags, type SuiteFlags, wholeNumber } from "../flags/values.js";
import { print } from "../terminal/output.js";
import { stdoutLost } from "../terminal/streams.js";

interface Flags extends SuiteFlags {
  kind?: ServerKind;
  arm?: string;
  probing?: boolean;
  http?: number;
  preferPort?: number;
  untilStdinEnds?: boolean;
}

async function server(flags: Flags): Promise<void> {
  const { seed, kind = "raw", http, untilStdinEnds, probing } = flags;
  const { suite } = await chooseSuiteWithTools(flags.suite);
  const host = await hostSuite(kind, suite, { seed, arm: chooseArm(suite, flags.arm), probing });
  if (http === undefined) return serveOnStdio(host);
  const { serveOnHttp } = await import("../../servers/http.js");
  const preferred =
    flags.preferPort && (await serveOnHttp(host, flags.preferPort).catch(() => undefined));
  // With its URL unsaid, it would serve no one.
  stdoutLost.addEventListener("abort", () => process.exit());
  print(`${preferred || (await serveOnHttp(host, http))}\n`);
  if (untilStdinEnds) process.stdin.on("end", () => process.exit()).resume();
}

function defineEither(command: Command, what: string): Command {
  return addArmFlag(addSuiteFlags(command))
    .description(`Serve a suite with the SDK's ${what}`)
    .option(
      "--http <port>",
      "serve on 127.0.0.1, not stdio, and print the URL. 0 is any free port",
      wholeNumber(0, 65535),
    )
    .addOption(new Option("--until-stdin-ends").hideHelp())
    .addOption(new Option("--prefer-port <port>").argParser(wholeNumber(1, 65535)).hideHelp())
    .addOption(new Option("--probing").hideHelp())
    .action(server);
}

export function defineRaw(command: Command): void {
  defineEither(command, "low-level Server");
}

export function define(command: Command): void {
  const kind = new Option("--kind <kind>", "as the path mcp, mcp-lean or mcp-v2 has it");
  defineEither(command, "high-level McpServer").addOption(
    kind.choices(["mcp", "lean", "v2"]).default("mcp"),
  );
}
