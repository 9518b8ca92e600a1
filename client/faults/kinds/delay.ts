import { ANYWHERE, type Effect } from "../effect.js";

/** The call runs, and its reply is late. */
export const delay: Effect<{ ms: number }> = {
  wires: ANYWHERE,
  async frame({ ms }, text, context) {
    await context.sleep(ms);
    return text;
  },
};
