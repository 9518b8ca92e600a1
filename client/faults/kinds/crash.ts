import { type Effect, ON_MCP } from "../effect.js";

/** The server dies before it sees this call. */
export const crash: Effect<unknown> = {
  wires: ON_MCP,
  alone: true,
  async request(_, scene) {
    await scene.killServer?.();
    return { kind: "reset" };
  },
};
