import { z } from "zod";
import { parseCall, readCalls } from "../../rig/probe/call-input.js";
import type { CallRequest } from "../../rig/probe/call-plan.js";
import type { NamedValue } from "../../rig/secrets/classify.js";
import type { Secret } from "../../rig/secrets/conceal.js";
import { InputError } from "../../rig/util/errors.js";
import type { Settings } from "../options/parse.js";
import { listOf, toggle } from "../options/values.js";

const input = z.record(z.string(), z.json()).default({});
const callSchema = z.union(
  [z.string(), z.strictObject({ tool: z.string().min(1), input })],
  'Give { tool, input }, with an input that is JSON, or \'TOOL={"key": "value"}\'.',
);

export const callShape = {
  call: listOf(callSchema),
  /** Files of calls. */
  calls: listOf(z.string()),
  callReadOnly: toggle,
  malformed: toggle,
};

/** Undefined if no call is asked for. */
export async function chooseCalls(
  settings: Settings<typeof callShape>,
  given: NamedValue[],
): Promise<CallRequest | undefined> {
  const { call = [], calls = [], callReadOnly: readOnly = false, malformed = false } = settings;
  const secrets: Secret[] = [];
  const named = [
    ...call.map((each) => (typeof each === "string" ? parseCall(each) : each)),
    ...(await Promise.all(calls.map((file) => readCalls(file, given, secrets)))).flat(),
  ];
  if (named.length > 0 || readOnly) return { named, readOnly, malformed, secrets };
  if (!malformed) return undefined;
  throw new InputError(
    "--malformed needs tools that it may call. Add --call, --calls or --call-read-only.",
  );
}
