import type { Effect } from "../effect.js";

/** The call's connection is reset, and it never runs. */
export const reset: Effect<unknown> = {
  wires: ["http"],
  request: () => ({ kind: "reset" }),
};
