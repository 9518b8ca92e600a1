import type { Effect, Instead } from "../effect.js";

export const NO_SESSION = {
  kind: "status",
  status: 404,
  text: "Session not found",
} satisfies Instead;

/** The server forgets the session before this call. It can't fire where there is none. */
export const sessionExpiry: Effect<unknown> = {
  wires: ["http"],
  alone: true,
  canFire: (scene) => scene.hasSession?.() === true,
  request(_, scene) {
    scene.endSession?.();
    return NO_SESSION;
  },
};
