import { type Effect, ON_MCP } from "../effect.js";

/** The call never runs, and is answered with a JSON-RPC error. */
export const rpcError: Effect<{ code: number; text: string }> = {
  wires: ON_MCP,
  request: ({ code, text }) => ({ kind: "error", error: { code, message: text } }),
};
