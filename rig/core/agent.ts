import { z } from "zod";
import type { ModelError, RigFailure } from "../util/errors.js";
import { dialectSchema, type Message, type Model, replySchema } from "./model.js";
import { itemSchema, type ToolDefinition, toolDefinitionSchema } from "./path.js";
import type { Task } from "./suite.js";
import type { TaskCall, Transcript } from "./transcript.js";

const rawReplySchema = z.object({ status: z.int(), type: z.string(), text: z.string() });
export type RawReply = z.infer<typeof rawReplySchema>;

/** A request that could not be decoded, or whose reply could not be, kept as it was. */
const undecodedSchema = z.object({
  method: z.string(),
  path: z.string(),
  cause: z.string(),
  text: z.string(),
  reply: rawReplySchema.optional(),
});
export type Undecoded = z.infer<typeof undecodedSchema>;

const billSchema = replySchema.pick({ model: true, usage: true, uncounted: true, shared: true });
/** What it takes to price a reply. */
export type Bill = z.infer<typeof billSchema>;

const messageSchema = z.object({
  role: z.enum(["user", "assistant"]),
  content: z.array(z.looseObject({ type: z.string() })),
}) as z.ZodType as z.ZodType<Message>;

/** One request at the tap. docs/formats.md describes each field. */
const storedRequestSchema = z.object({
  dialect: dialectSchema,
  turn: z.int().optional(),
  after: z.int().optional(),
  system: z.string().optional(),
  tools: z.array(toolDefinitionSchema).optional(),
  settings: itemSchema.optional(),
  kept: z.int().optional(),
  messages: z.array(messageSchema).optional(),
  body: z.unknown().optional(),
  bill: billSchema.optional(),
  error: z.string().optional(),
  undecoded: undecodedSchema.optional(),
});
export type StoredRequest = z.infer<typeof storedRequestSchema>;

/** What the tap saw of a program. */
export const agentLogSchema = z.object({
  /** Of the main conversation's first request. Absent if there was none. */
  dialect: dialectSchema.optional(),
  settings: itemSchema,
  /** What wirerig offered it in its environment, which a replay offers again. */
  told: z.object({ model: z.string(), system: z.string(), maxTokens: z.string() }).partial(),
  ended: z.enum(["exited", "crashed", "hung", "stopped"]),
  stderr: z.string().optional(),
  requests: z.array(storedRequestSchema),
});
export type AgentLog = z.infer<typeof agentLogSchema>;

/** A transcript, with what the model was given at its start. */
export interface AgentRun extends Transcript {
  system: string;
  tools: ToolDefinition[];
  /** Why the model's API gave no reply, if that ended the run. */
  error?: ModelError;
  /** The suite's own code threw, so the run can't be scored. */
  failure?: RigFailure;
  setupCalls?: TaskCall[];
  afterCalls?: TaskCall[];
  /** Only where a program ran the loop. */
  agent?: AgentLog;
  /** Why that program gave no answer. */
  agentError?: string;
  /** Where that program's main conversation was passed on to. Each program chooses its own API. */
  endpoint?: string;
}

/** Who runs the loop. Grading, records, replay and reports are the same whichever agent it is. */
export interface Agent {
  /** If the model's API fails or `signal` aborts, it resolves with the turns so far, which were paid for. */
  run(task: Task, model: Model, signal: AbortSignal): Promise<AgentRun>;
}
