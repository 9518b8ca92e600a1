import { type Effect, ON_MCP } from "../effect.js";

/** Half of the reply comes. On stdio the next frame is glued to it, and on HTTP the stream ends. */
export const cut: Effect<unknown> = {
  wires: ON_MCP,
  exclusive: true,
  silent: true,
  frame: (_, text) => text.slice(0, text.length / 2),
};
