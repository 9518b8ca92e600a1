import { listOf } from "../../../rig/util/json.js";
import { ANYWHERE, type Effect } from "../effect.js";

/** Words, since a run of one character would take very few tokens. */
const FILLER = "No further detail is on record for this entry.\n";

/** The call runs, and a block of filler follows its result. */
export const oversize: Effect<{ bytes: number }> = {
  wires: ANYWHERE,
  result({ bytes }, result) {
    const filler = { type: "text", text: "".padEnd(bytes, FILLER) };
    return { ...result, content: [...listOf(result.content), filler] };
  },
};
