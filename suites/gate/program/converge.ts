// converge: brings a folder in line with a YAML contract. It prints one JSON object.
import { realpathSync } from "node:fs";
import { parseArgs } from "node:util";
import { Invalid, readContract } from "./contract.js";
import { OutsideWorkspace, within } from "./paths.js";
import { EXIT_CODES, type Result, VERBS } from "./verbs.js";

export const USAGE = `${Object.keys(VERBS).join("|")} CONTRACT [--workspace DIR] [--plan-hash HASH]`;
const MISUSED = `Usage: converge ${USAGE}`;

function run(args: string[]): Result {
  const options = {
    workspace: { type: "string", default: "." },
    "plan-hash": { type: "string" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [name = "", given, extra] = positionals;
  const verb = Object.hasOwn(VERBS, name) ? VERBS[name] : undefined;
  if (!verb || given === undefined || extra !== undefined) throw new Invalid(MISUSED);
  const root = realpathSync(values.workspace);
  const path = within(root, given);
  return verb({ root, path, contract: readContract(root, path), planHash: values["plan-hash"] });
}

function resultOf(error: NodeJS.ErrnoException): Result {
  if (error instanceof OutsideWorkspace) return { status: "refused", reason: error.message };
  if (error.code?.startsWith("ERR_PARSE_ARGS")) return { status: "invalid", reason: MISUSED };
  return { status: error instanceof Invalid ? "invalid" : "error", reason: error.message };
}

export function converge(args: string[]): void {
  let result: Result;
  try {
    result = run(args);
  } catch (error) {
    result = resultOf(error as Error);
  }
  console.log(JSON.stringify(result));
  process.exitCode = EXIT_CODES[result.status] ?? 0;
}
