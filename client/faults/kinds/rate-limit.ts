import { ANYWHERE, type Effect } from "../effect.js";

/** The call is turned away with a 429: HTTP's own, or else as an error's code. */
export const rateLimit: Effect<unknown> = {
  wires: ANYWHERE,
  request(_, context) {
    const text = "Rate limit exceeded. Try again shortly.";
    return context.wire === "http"
      ? { kind: "status", status: 429, text }
      : { kind: "error", error: { code: 429, message: text } };
  },
};
