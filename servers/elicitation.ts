// Putting a handler's question to the person, on the revisions that begin with `initialize`.
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { CallContext } from "../rig/core/suite.js";

/** A person takes longer than a program. */
export const ANSWER_TIMEOUT_MS = 10 * 60_000;

/** The answer is the button that was pressed, so the form has no fields. */
export const NO_FIELDS = { type: "object", properties: {} } as const;

export function contextOf(
  server: Server,
  { requestId, signal }: { requestId: string | number; signal: AbortSignal },
): CallContext {
  const { elicitation } = server.getClientCapabilities() ?? {};
  if (!elicitation?.form) return {};
  const options = { relatedRequestId: requestId, signal, timeout: ANSWER_TIMEOUT_MS };
  return {
    ask: async (message) =>
      (await server.elicitInput({ message, requestedSchema: NO_FIELDS }, options)).action,
  };
}
