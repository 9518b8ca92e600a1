import { ANYWHERE, type Effect } from "../effect.js";

/** The call runs, and its result is a success with nothing in it. */
export const empty: Effect<unknown> = {
  wires: ANYWHERE,
  erases: true,
  result: (_, { structuredContent, isError, ...rest }) => ({ ...rest, content: [] }),
};
