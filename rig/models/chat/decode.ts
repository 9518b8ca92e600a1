// A Chat Completions reply, in the Messages API's form.
import { z } from "zod";
import { type Block, NO_USAGE, type Usage } from "../../core/model.js";
import { recordOf, tryParse } from "../../util/json.js";
import type { Dialect } from "../dialect.js";
import { FailedReply } from "../http/failures.js";

const STOPS = new Map([
  ["stop", "end_turn"],
  ["tool_calls", "tool_use"],
  ["length", "max_tokens"],
  ["model_length", "model_context_window_exceeded"],
  ["content_filter", "refusal"],
]);

const text = z.string().nullish();
const count = z.int().nonnegative();
const callSchema = z.object({
  id: text,
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
  extra_content: z.unknown().optional(),
});
const messageSchema = z.object({
  // Mistral's may be a list (`AssistantMessage` in its Python SDK, read 2026-12).
  content: z.union([z.string(), z.array(z.looseObject({ type: text, text }))]).nullish(),
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_details: z.array(z.unknown()).nullish(),
  tool_calls: z.array(callSchema).nullish(),
});
type ChatMessage = z.infer<typeof messageSchema>;
const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count.nullish(),
  total_tokens: count.nullish(),
  prompt_tokens_details: z
    .object({ cached_tokens: count.nullish(), cache_write_tokens: count.nullish() })
    .nullish(),
});
const replySchema = z.object({
  model: text,
  choices: z.tuple([z.object({ finish_reason: text, message: messageSchema })], z.unknown()),
  usage: usageSchema.nullish(),
});

function toUse(
  { id, function: { name, arguments: given }, extra_content: extra }: z.infer<typeof callSchema>,
  spareId: string,
): Block {
  const input = typeof given === "string" ? tryParse(given.trim() || "{}") : (given ?? {});
  return {
    type: "tool_use",
    id: id || spareId,
    name,
    input: input === undefined ? {} : input,
    ...(input === undefined && { unparsed: given }),
    ...(extra !== undefined && { extra }),
  };
}

/** Undefined if the server didn't count. */
function toUsage(usage: z.infer<typeof usageSchema>): Usage | undefined {
  const { prompt_tokens: prompt, completion_tokens: completion, total_tokens: total } = usage;
  if (prompt === 0 || typeof (completion ?? total) !== "number") return undefined;
  // Here the prompt's count includes what was read from the cache, or written to it.
  const details = usage.prompt_tokens_details;
  const cacheRead = Math.min(details?.cached_tokens ?? 0, prompt);
  const cacheWrite = Math.min(details?.cache_write_tokens ?? 0, prompt - cacheRead);
  // Gemini and xAI bill reasoning as output, but leave it out of `completion_tokens` (their replies
  // in public reports, read 2026-12).
  const output = Math.max(completion ?? 0, (total ?? 0) - prompt);
  return { input: prompt - cacheRead - cacheWrite, cacheWrite, cacheRead, output };
}

const partsOf = ({ content }: ChatMessage): { type?: string | null; text?: string | null }[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

/**
 * Each block names a field that goes back as it came. OpenRouter asks that for `reasoning_details`
 * (its docs, "Preserving Reasoning Blocks", read 2026-12).
 */
function reasoningOf(message: ChatMessage): Block[] {
  const fields = [
    (["reasoning_content", "reasoning"] as const).find((name) => message[name]),
    message.reasoning_details?.length ? ("reasoning_details" as const) : undefined,
    // Mistral's reasoning is part of its content.
    partsOf(message).some(({ type }) => type === "thinking") ? ("content" as const) : undefined,
  ];
  return fields.flatMap((field) =>
    field ? [{ type: "reasoning", field, reasoning: message[field] }] : [],
  );
}

/** It is the server that failed, so the run must not count against the model. */
function throwIfFailed(completion: unknown): void {
  const { error, choices } = recordOf(completion);
  const choice = recordOf(Array.isArray(choices) && choices[0]);
  const failure = error || choice.error;
  if (failure) throw new FailedReply(failure);
  if (choice.finish_reason === "error")
    throw new FailedReply({ message: "its reply ended in an error" });
}

export const decodeReply: Dialect["decodeReply"] = (completion, { messages }, { model: asked }) => {
  throwIfFailed(completion);
  const parsed = replySchema.safeParse(completion);
  if (!parsed.success)
    throw new Error(
      `its reply is not in the Chat Completions format. ${z.prettifyError(parsed.error)}`,
    );
  const [{ message, finish_reason: finish }] = parsed.data.choices;
  const usage = parsed.data.usage && toUsage(parsed.data.usage);
  const parts = partsOf(message);
  const said = parts.map((part) => ((part.type ?? "text") === "text" ? part.text : "")).join("");
  const refused = message.refusal || parts.some(({ type }) => type === "refusal");
  return {
    content: [
      ...reasoningOf(message),
      ...(said ? [{ type: "text", text: said }] : []),
      ...(message.tool_calls ?? []).map((call, index) =>
        toUse(call, `call_${messages.length}_${index}`),
      ),
    ],
    stop: refused ? "refusal" : (STOPS.get(finish ?? "") ?? finish ?? "unknown"),
    model: parsed.data.model || asked,
    usage: usage ?? NO_USAGE,
    ...(!usage && { uncounted: true }),
  };
};
