import { type Effect, ON_MCP } from "../effect.js";

/** The call runs once, and its reply comes twice. */
export const duplicate: Effect<unknown> = {
  wires: ON_MCP,
  frame: (_, text) => text + text,
};
