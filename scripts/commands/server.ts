import type { Command } from "commander";
import { z } from "zod";
import { text, toggle, wholeNumber } from "../../api/options/values.js";
import { chooseArm } from "../../api/setup/arms.js";
import { chooseSuiteWithTools, suiteShape } from "../../api/setup/suites.js";
import { hostSuite } from "../../servers/host.js";
import { serveOnStdio } from "../../servers/stdio.js";
import { addFlags } from "../flags/add.js";
import { ARM_FLAG, SUITE_FLAGS } from "../flags/suite.js";
import { print } from "../terminal/output.js";
import { stdoutLost } from "../terminal/streams.js";

const shape = {
  ...suiteShape,
  kind: z.enum(["mcp", "lean", "v2"]).default("mcp"),
  arm: text.optional(),
  http: wholeNumber(0, 65535).optional(),
  untilStdinEnds: toggle,
  preferPort: wholeNumber(1, 65535).optional(),
  probing: toggle,
};

const FLAGS = {
  ...SUITE_FLAGS,
  ...ARM_FLAG,
  "--http <port>": "serve on 127.0.0.1, not stdio, and print the URL. 0 is any free port",
  "--until-stdin-ends": null,
  "--prefer-port <port>": null,
  "--probing": null,
};

async function server(flags: z.output<z.ZodObject<typeof shape>>): Promise<void> {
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

export function defineRaw(command: Command): void {
  addFlags(command, shape, FLAGS)
    .description("Serve a suite with the SDK's low-level Server")
    .action(server);
}

export function define(command: Command): void {
  const kind = { "--kind <kind>": "as the path mcp, mcp-lean or mcp-v2 has it" };
  addFlags(command, shape, { ...FLAGS, ...kind })
    .description("Serve a suite with the SDK's high-level McpServer")
    .action(server);
}
