import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { Block, Message, ModelReply, ModelRequest, UserBlock } from "../../core/model.js";
import { redactReply } from "../http/redact.js";
import type { Send } from "../http/reply-limit.js";
import type { ModelSettings } from "../settings.js";
import { withoutEmptyDescription } from "../tools.js";
import { createClient, toModelError } from "./client.js";

const CACHED = { cache_control: { type: "ephemeral" } } as const;

const count = z.int().nonnegative();
const replySchema = z.object({
  model: z.string().optional(),
  content: z.array(
    z.union([
      z.object({ type: z.literal("text"), text: z.string() }),
      z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string() }),
      z.object({ type: z.string().refine((type) => type !== "text" && type !== "tool_use") }),
    ]),
  ),
  stop_reason: z.string().nullish(),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count.nullish(),
    cache_read_input_tokens: count.nullish(),
  }),
});

/** The API rejects blank text blocks, though models and tools both produce them. */
const notBlank = (block: Block): boolean =>
  block.type !== "text" || String(block.text).trim() !== "";

function userBlock(block: UserBlock): Block {
  if (block.type === "text") return block;
  const content = block.content.filter(notBlank);
  if (!block.is_error) return { ...block, content };
  // It also rejects an error with no content, or with any but text (public reports, read 2026-12).
  const texts = content.filter(({ type }) => type === "text");
  const none = [{ type: "text", text: "The tool failed with no message." }];
  return { ...block, content: texts.length > 0 ? texts : none };
}

/** These go after the results, which must all come first. */
const imagesOfError = (block: UserBlock): Block[] =>
  block.type === "tool_result" && block.is_error
    ? block.content.filter(({ type }) => type === "image")
    : [];

/**
 * Marks the last two user messages for caching. The newest extends the cache. The one before is
 * where the last request's entry ends: the API looks back only about 20 blocks from a mark, and
 * a turn of parallel calls can be longer than that.
 */
function toMessages(messages: Message[]): Anthropic.MessageParam[] {
  const marked = messages.filter((message) => message.role === "user").slice(-2);
  const params = messages.map((message) => {
    if (message.role === "assistant") {
      return { role: message.role, content: message.content.filter(notBlank) };
    }
    const content = [...message.content.map(userBlock), ...message.content.flatMap(imagesOfError)];
    const last = content.pop();
    const tail = marked.includes(message) ? { ...last, ...CACHED } : last;
    return { role: message.role, content: [...content, tail] };
  });
  return params.filter(({ content }) => content.length > 0) as Anthropic.MessageParam[];
}

function toParams(
  { system, tools, messages }: ModelRequest,
  { model, effort }: ModelSettings,
  maxTokens: number,
): Anthropic.MessageCreateParamsNonStreaming {
  return {
    model,
    max_tokens: maxTokens,
    // Tools come before the system prompt in the cache, so this mark covers both.
    ...(system && { system: [{ type: "text", text: system, ...CACHED }] }),
    tools: tools.map(withoutEmptyDescription) as Anthropic.Tool[],
    messages: toMessages(messages),
    ...(effort && { output_config: { effort } as Anthropic.OutputConfig }),
  };
}

function toReply(message: unknown, asked: string): ModelReply {
  const parsed = replySchema.safeParse(message);
  if (!parsed.success) {
    throw new Error(`its reply is not in the Messages format. ${z.prettifyError(parsed.error)}`);
  }
  const { model, stop_reason, usage } = parsed.data;
  return {
    // The blocks as sent, not as parsed: a thinking block must go back with every field it had.
    content: (message as { content: Block[] }).content,
    stop: stop_reason ?? "unknown",
    model: model || asked,
    usage: {
      input: usage.input_tokens,
      cacheWrite: usage.cache_creation_input_tokens ?? 0,
      cacheRead: usage.cache_read_input_tokens ?? 0,
      output: usage.output_tokens,
    },
  };
}

/** Sends to the Messages API, or to any server that speaks it. */
export function anthropicSender(settings: ModelSettings): Send {
  const client = createClient(settings);
  return async (request, maxTokens, signal) => {
    try {
      const params = toParams(request, settings, maxTokens);
      const message = await client.messages.create(params, { signal });
      return toReply(redactReply(message, params, settings), settings.model);
    } catch (error) {
      throw toModelError(error, client, settings);
    }
  };
}
