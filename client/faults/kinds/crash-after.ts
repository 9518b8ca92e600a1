import { type Effect, ON_MCP } from "../effect.js";

/** The call runs, and the server dies with its reply unsent. */
export const crashAfter: Effect<unknown> = {
  wires: ON_MCP,
  exclusive: true,
  async frame(_, __, context) {
    await context.killServer?.();
    return "";
  },
};
