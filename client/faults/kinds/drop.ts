import { ANYWHERE, type Effect } from "../effect.js";

/** The call runs, and its reply is lost. */
export const drop: Effect<unknown> = {
  wires: ANYWHERE,
  silent: true,
  frame: () => "",
};
