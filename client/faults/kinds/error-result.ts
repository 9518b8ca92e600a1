import { ANYWHERE, type Effect } from "../effect.js";

/** The call never runs, and is answered with an error result. */
export const errorResult: Effect<{ text: string }> = {
  wires: ANYWHERE,
  request: ({ text }) => ({
    kind: "result",
    result: { content: [{ type: "text", text }], isError: true },
  }),
};
