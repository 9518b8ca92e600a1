import { z } from "zod";
import { replySchema } from "./model.js";
import { outcomeSchema } from "./path.js";

const tracedCallSchema = z.object({
  id: z.string(),
  tool: z.string(),
  input: z.unknown().optional(),
  ...outcomeSchema.shape,
  /** Its arguments were not JSON, so the loop answered it and no path saw it. */
  unsent: z.boolean().optional(),
  /** From sending to the outcome. The calls of one turn overlap, so these don't add up. */
  ms: z.number(),
});
export type TracedCall = z.infer<typeof tracedCallSchema>;

/** One reply from the model, and the calls that were run for it. */
export const turnSchema = replySchema.extend({
  /** What the suite said to this reply, which was in the wrong form. */
  repair: z.string().optional(),
  /** With any failed attempts, and the pauses between them. */
  modelMs: z.number(),
  calls: z.array(tracedCallSchema),
  /** How long the agent waited for all of this turn's calls. */
  toolMs: z.number(),
});
export type Turn = z.infer<typeof turnSchema>;

export interface Transcript {
  turns: Turn[];
  /** The model's last stop reason, or `turn_cap`, `tool_failure`, `api_error` or `interrupted`. */
  stop: string;
  /** The closing reply. Empty unless the model finished it: half an answer is not graded. */
  text: string;
}

export const isFinished = ({ stop }: Pick<Transcript, "stop">): boolean =>
  ["end_turn", "stop_sequence"].includes(stop);
