import type { Command } from "commander";
import { parseCall, readCalls } from "../../rig/probe/call-input.js";
import type { CallRequest } from "../../rig/probe/call-plan.js";
import type { NamedValue } from "../../rig/secrets/classify.js";
import type { Secret } from "../../rig/secrets/conceal.js";
import { InputError } from "../../rig/util/errors.js";
import { each } from "../../scripts/flags/values.js";

export interface CallFlags {
  call?: string[];
  calls?: string[];
  callReadOnly?: boolean;
  malformed?: boolean;
}

export function addCallFlags(command: Command): Command {
  return command
    .option("--call <tool=json>", `a call to make, such as 'ping={}'. Repeatable`, each)
    .option("--calls <file>", "a JSON file of calls to make. Repeatable", each)
    .option("--call-read-only", "also call each tool that has readOnlyHint")
    .option("--malformed", "also send each called tool inputs that its schema forbids");
}

/** Undefined if no call is asked for. */
export async function chooseCalls(
  flags: CallFlags,
  given: NamedValue[],
): Promise<CallRequest | undefined> {
  const { call = [], calls = [], callReadOnly: readOnly = false, malformed = false } = flags;
  const secrets: Secret[] = [];
  const named = [
    ...call.map((text) => parseCall(text)),
    ...(await Promise.all(calls.map((file) => readCalls(file, given, secrets)))).flat(),
  ];
  if (named.length > 0 || readOnly) return { named, readOnly, malformed, secrets };
  if (!malformed) return undefined;
  throw new InputError(
    "--malformed needs tools that it may call. Add --call, --calls or --call-read-only.",
  );
}
