import type { Effect, Substitute } from "../effect.js";

export const NO_SESSION = {
  kind: "status",
  status: 404,
  text: "Session not found",
} satisfies Substitute;

/** The server forgets the session before this call. It can't fire where there is none. */
export const sessionExpiry: Effect<unknown> = {
  wires: ["http"],
  exclusive: true,
  canFire: (context) => context.hasSession?.() === true,
  request(_, context) {
    context.endSession?.();
    return NO_SESSION;
  },
};
