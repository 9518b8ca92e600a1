import type { Effect } from "../effect.js";

/** Stray text comes just before the reply. With no newline at its end, it is glued to it. */
export const noise: Effect<{ text: string }> = {
  wires: ["stdio"],
  frame: (fault, text) => fault.text + text,
};
