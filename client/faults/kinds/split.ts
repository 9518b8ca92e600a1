import { type Effect, ON_MCP } from "../effect.js";

/** The reply comes whole, in pieces that may part the bytes of a character. */
export const split: Effect<{ pieces: number }> = {
  wires: ON_MCP,
  pieces({ pieces }, bytes) {
    const size = Math.ceil(bytes.length / pieces);
    return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
      bytes.subarray(index * size, (index + 1) * size),
    );
  },
};
