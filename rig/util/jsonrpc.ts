import { isRecord, tryParse } from "./json.js";

/** The parts of a JSON-RPC message that the rig looks at on the wire. Any may be missing. */
export interface Envelope {
  id?: unknown;
  method?: unknown;
  params?: { name?: unknown; arguments?: unknown; requestId?: unknown; _meta?: unknown };
  result?: Record<string, unknown>;
}

/** Never throws: a line that isn't JSON has no parts. */
export function peek(line: string): Envelope {
  const value = tryParse(line);
  return isRecord(value) ? value : {};
}

/** Whether a reply to `tools/call` says that the call ran to its end, and worked. */
export const isSuccess = ({ result }: Envelope): boolean =>
  result != null && !result.isError && result.resultType !== "input_required";
