import { type Effect, ON_MCP } from "../effect.js";

/** The server dies before it sees this call. */
export const crash: Effect<unknown> = {
  wires: ON_MCP,
  exclusive: true,
  async request(_, context) {
    await context.killServer?.();
    return { kind: "reset" };
  },
};
