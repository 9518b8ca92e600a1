import { ANYWHERE, type Effect } from "../effect.js";

/** The call never runs, and is never answered. */
export const hang: Effect<unknown> = {
  wires: ANYWHERE,
  silent: true,
  request: () => ({ kind: "silence" }),
};
